function waitsAgainstHistory(title, groups) {
  const figures = ["simulated.mean", "recorded.mean", "simulated.p95", "recorded.p95", "miss.mean"];
  const columns = [
    { name: title, measure: "text" },
    { name: "jobs", measure: "count" },
    ...figures.map((name) => ({ name: name.replace(".", " "), measure: "seconds" })),
  ];
  return table({
    columns,
    rows: groups.map(([name, group]) => [name, group.jobs, ...figures.map((figure) => group[figure])]),
  });
}

function historyView({ jobs: { history } }) {
  if (!history) return null;
  const sizes = Object.entries(history.sizes);
  const series = ["simulated", "recorded"].map((name) => ({
    name,
    values: sizes.map(([, size]) => size[`${name}.mean`]),
  }));
  const misses = {
    columns: [{ name: "job", measure: "text" }, ...series.map(({ name }) => ({ name, measure: "seconds" }))],
    rows: history.worst.map(({ job, simulated, recorded }) => [job, simulated, recorded]),
  };
  return [
    el("p", "Simulated waits beside those that the trace recorded. A job's miss is how far the two lie apart."),
    history.never_started > 0 &&
      el("p", `Left out: ${withCommas(history.never_started)} that started then, and never start here.`),
    waitsAgainstHistory("queue", [["all", history.all], ...Object.entries(history.queues)]),
    el(
      "div.grid",
      figure(
        "Mean wait by job size",
        "",
        barChart(
          sizes.map(([name]) => name),
          series,
          "seconds",
        ),
      ),
      misses.rows.length > 0 && figure("The worst misses", "", table(misses)),
    ),
    waitsAgainstHistory("job size", sizes),
  ];
}
