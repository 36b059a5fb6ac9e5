// Each view draws one run, and returns nothing if it has nothing to show.
const VIEWS = [
  ["Findings", findingsView],
  ["Queues", queuesView],
  ["Plans", plansView],
  ["Preemption", preemptionView],
  ["Hosts", hostsView],
  ["Utilization", usageView],
  ["Idle capacity", idleView],
  ["Jobs", jobsView],
  ["Against history", historyView],
];

function addSection(title, ...content) {
  const section = el("section", el("h2", title), content);
  section.id = title.toLowerCase().replaceAll(" ", "-");
  document.querySelector("main").append(section);
  document.querySelector("nav").append(Object.assign(el("a", title), { href: `#${section.id}` }));
}

function addRuns(runs) {
  const several = runs.length > 1;
  document.querySelector("main").classList.toggle("wide", several);
  document.title = `Headroom: ${runs.map((run) => run.name).join(", ")}`;
  for (const [title, view] of VIEWS) {
    const contents = runs.map(view);
    if (!contents.some(Boolean)) continue;
    const column = (run, at) =>
      el("div", several && el("h3", run.name), contents[at] || el("p.note", "None in this run."));
    addSection(title, el("div.runs", runs.map(column)), view === findingsView && metricsOf(runs));
  }
}

addEventListener("DOMContentLoaded", () => {
  const data = JSON.parse(document.getElementById("data").textContent);
  if (data.sweep) addSweep(data.sweep);
  else addRuns(data.runs);
  drawCharts();
});
// Charts cannot be drawn again for the paper, so the page keeps its width, and is shrunk to fit.
addEventListener("beforeprint", () => {
  const main = document.querySelector("main");
  main.style.setProperty("--width-on-screen", main.offsetWidth);
  for (const details of main.querySelectorAll("#findings details, .plan, .story:nth-of-type(-n + 3)")) {
    details.open = true;
    details.fill();
  }
  drawCharts();
});
