// Timelines by dygraphs, other charts by Chart.js. The colours read on both light and dark.

const COLOURS = [
  "#3d7dd8",
  "#e08a2e",
  "#3fa372",
  "#d6534b",
  "#8f6bd0",
  "#2fa6b5",
  "#cf68a8",
  "#a39a2f",
  "#a3705a",
  "#6f8fae",
];
const [BLUE, ORANGE, GREEN, RED, PURPLE, TEAL] = COLOURS;
const GREY = "#8a929e";
const GRID = "#8a929e38";
const colourOf = (index) => COLOURS[index % COLOURS.length];

Chart.defaults.color = GREY;
Chart.defaults.borderColor = GRID;
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

// A chart can be drawn only once its element is on the page and has a width.
const undrawn = [];
const drawn = new Map();

function later(node, draw) {
  undrawn.push([node, draw]);
  return node;
}

function drawCharts() {
  for (const [node, draw] of undrawn.splice(0)) if (node.isConnected) drawn.set(node, draw());
}

function dropCharts(within) {
  for (const [node, chart] of drawn) {
    if (!within.contains(node)) continue;
    chart.destroy();
    drawn.delete(node);
  }
}

function figure(title, note, ...content) {
  return el("div.figure", el("h4", title), note && el("p.note", note), content);
}

const key = (colour, text) => el("span", styled(el("i.key"), { background: colour }), text);

function roundDuration(least) {
  const hours = [1, 3, 6, 12].map((count) => count * 3600);
  const days = [1, 2, 7, 14, 30, 60, 120, 365].map((count) => count * 86400);
  const steps = [1, 5, 15, 60, 300, 900, ...hours, ...days];
  return steps.find((step) => step >= least) ?? least;
}

// For Chart.js, with ticks that are round in the measure.
function amountAxis(datasets, measure) {
  const least = Math.max(1, ...datasets.flatMap(({ data }) => data)) / 6;
  const stepSize = { seconds: roundDuration(least), mib: 2 ** Math.ceil(Math.log2(least)) }[measure];
  return {
    beginAtZero: true,
    ticks: { callback: (value) => format(value, measure), stepSize, precision: 0, maxTicksLimit: 8 },
  };
}

function timeAxis(run) {
  if (run.dated) return { pixelsPerLabel: 80 };

  const ticker = (from, to, pixels) => {
    const least = (to - from) / 1000 / Math.max(pixels / 70, 1);
    const step = 1000 * roundDuration(least);
    const first = Math.ceil(from / step);
    const length = Math.floor(to / step) - first + 1;
    return Array.from({ length }, (_, at) => ({
      v: (first + at) * step,
      label: formatDuration(((first + at) * step) / 1000),
    }));
  };
  return { ticker };
}

// Each line has a name, values (or one for all times), and perhaps a colour, or is `filled` or `dashed`.
// dygraphs takes its labels for markup, so it gets numbers for them, and the readout is ours.
function timeline(run, times, lines, measure, { top = null, keyed = true } = {}) {
  const colour = (at) => lines[at].colour ?? colourOf(at);
  const readout = el("p.legend.readout");
  const read = (point, only) => {
    const text = (line) =>
      point === undefined ? line.name : `${line.name} ${format(valueAt(line.values, point), measure)}`;
    const keys = lines.map((line, at) => (keyed || at === only) && key(colour(at), text(line)));
    readout.replaceChildren(el("span", point !== undefined && el("span", formatTime(times[point], run.dated)), keys));
  };
  const series = Object.fromEntries(
    lines.map((line, at) => [
      at,
      { color: colour(at), fillGraph: !!line.filled, strokePattern: line.dashed ? [5, 4] : null },
    ]),
  );
  const amounts = { axisLabelWidth: 64, pixelsPerLabel: 36, labelsKMG2: measure === "mib", includeZero: true };
  amounts.axisLabelFormatter = (value) => format(value, measure).replace(".0%", "%");
  const node = el("div.timeline");
  const rows = times.map((time, point) => [new Date(time * 1000), ...lines.map((line) => valueAt(line.values, point))]);
  const options = {
    labels: ["time", ...Object.keys(series)],
    series,
    labelsUTC: true,
    legend: "never",
    strokeWidth: keyed ? 1.6 : 1,
    fillAlpha: 0.22,
    gridLineColor: GRID,
    axisLineColor: GREY,
    axes: { x: timeAxis(run), y: { ...amounts, valueRange: [0, top] } },
    highlightSeriesOpts: keyed ? null : { strokeWidth: 2.5 },
    highlightSeriesBackgroundAlpha: 1,
    highlightCallback: (_event, _x, _points, point, name) => read(point, +name),
    unhighlightCallback: () => read(),
  };
  read();
  return [later(node, () => new Dygraph(node, rows, options)), readout];
}

const valueAt = (values, point) => (Array.isArray(values) ? values[point] : values);

function chart(config) {
  const canvas = el("canvas");
  return el(
    "div.chart",
    later(canvas, () => new Chart(canvas, config)),
  );
}

// `series` are {name, values}.
function barChart(labels, series, measure) {
  const datasets = series.map(({ name, values }, at) => ({ label: name, data: values, backgroundColor: colourOf(at) }));
  const tooltip = { callbacks: { label: (item) => `${item.dataset.label}: ${format(item.raw, measure)}` } };
  return chart({
    type: "bar",
    data: { labels, datasets },
    options: {
      plugins: { tooltip, legend: { position: "bottom", labels: { boxWidth: 12 } } },
      scales: { y: amountAxis(datasets, measure), x: { grid: { display: false } } },
    },
  });
}

// `parts` are {share, colour, title}.
function stack(parts) {
  const part = ({ share, colour, title }) =>
    titled(styled(el("i"), { width: `${100 * share}%`, background: colour }), title);
  return el("div.stack", parts.map(part));
}

// A row of pixels for each of `rows`, which are {name, values}. What is not known stays blank.
function heatMap(run, times, rows, measure) {
  const canvas = Object.assign(el("canvas.heat"), { width: times.length, height: rows.length });
  canvas.style.height = `${Math.min(rows.length * 16, 200)}px`;
  const most = measure === "fraction" ? 1 : Math.max(1, ...rows.flatMap((row) => row.values));
  const context = canvas.getContext("2d");
  context.fillStyle = BLUE;
  rows.forEach(({ values }, y) =>
    values.forEach((value, x) => {
      context.globalAlpha = value === null ? 0 : 0.08 + (0.92 * value) / most;
      context.fillRect(x, y, 1, 1);
    }),
  );
  const readout = el("span", `faint 0, full ${format(most, measure)}, blank while down`);
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const place = (offset, length, count) => Math.min(Math.max(Math.floor((offset / length) * count), 0), count - 1);
    const point = place(offsetX, canvas.clientWidth, times.length);
    const { name, values } = rows[place(offsetY, canvas.clientHeight, rows.length)];
    readout.textContent = `${name} at ${formatTime(times[point], run.dated)}: ${format(values[point], measure)}`;
  };
  const end = (time) => el("span", formatTime(time, run.dated));
  return [canvas, el("p.note.ends", end(times[0]), readout, end(times.at(-1)))];
}
