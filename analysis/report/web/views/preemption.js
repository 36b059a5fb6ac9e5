function roundsOf(run) {
  const { rounds, times, series } = run.preemption;
  const state = {};
  const controls = el(
    "div.controls",
    choice(
      "Queue",
      series.map(({ name }) => name),
      state,
      "series",
      () => lines.redraw(),
    ),
  );
  const note =
    `${times.length < rounds ? `${withCommas(times.length)} of the` : "The"} ${withCommas(rounds)} rounds in which some queue was to give something back, ` +
    "in order. The ideal is what the round decided that the queue should hold.";
  const lines = panel(() => {
    const own = series[state.series];
    const line = (name, borderColor, style) => ({
      label: name,
      data: own[name],
      borderColor,
      backgroundColor: borderColor,
      ...style,
    });
    const datasets = [line("used", BLUE), line("ideal", ORANGE), line("guarantee", GREEN, { borderDash: [5, 4] })];
    const words = (value) => format(value, own.measure);
    const options = {
      elements: { point: { radius: times.length > 1 ? 0 : 4 }, line: { borderWidth: 2, stepped: true } },
      interaction: { mode: "index", intersect: false },
      scales: { x: { ticks: { maxTicksLimit: 3, maxRotation: 0 } }, y: amountAxis(datasets, own.measure) },
      plugins: {
        legend: { position: "bottom", labels: { boxWidth: 12 } },
        tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${words(item.raw)}` } },
      },
    };
    const labels = times.map((time) => formatTime(time, run.dated));
    return figure(`By round: ${own.name}`, note, chart({ type: "line", data: { labels, datasets }, options }));
  });
  return [controls, lines];
}

function preemptionView(run) {
  const { kills, series } = run.preemption;
  return [
    kills.rows.length
      ? [el("h4", "By the victim's queue and the rule"), table(kills)]
      : el("p", "Nothing was preempted."),
    series.length > 0 && roundsOf(run),
  ];
}
