function leavesUnder(children, queue) {
  return children[queue].length ? children[queue].flatMap((child) => leavesUnder(children, child)) : [queue];
}

// A plan owns all that its hosts offer, so its guarantee is its total.
const planTotal = (scope, plan, point) => valueAt(scope.guarantee[plan], point);

function planPie(queues, scope, plan, consumers, point) {
  const amount = (name, queue) => valueAt(scope[name][queue], point);
  const words = (value) => format(value, scope.measure);
  const total = planTotal(scope, plan, point);
  const holders = consumers.filter((queue) => amount("used", queue) > 0);
  const labels = [
    ...holders.map((queue) => pathOf(queues, queue).slice(pathOf(queues, plan).length + 1)),
    "unallocated",
  ];
  const data = [...holders.map((queue) => amount("used", queue)), Math.max(total - amount("used", plan), 0)];
  const backgroundColor = [...holders.map((queue) => colourOf(consumers.indexOf(queue))), GRID];
  const label = ({ label, raw }) => `${label}: ${words(raw)}, ${format(raw / total, "fraction")} of the plan`;
  const afterLabel = ({ dataIndex }) => {
    const of = (name) => words(amount(name, holders[dataIndex]));
    return dataIndex < holders.length
      ? [`owns ${of("guarantee")}`, `limit ${of("maximum")}`, `pending ${of("pending")}`]
      : [];
  };
  const legend = { position: "right", display: labels.length <= 12, labels: { boxWidth: 12 } };
  const pie = chart({
    type: "pie",
    data: { labels, datasets: [{ data, backgroundColor, borderWidth: 0 }] },
    options: { plugins: { legend, tooltip: { callbacks: { label, afterLabel } } } },
  });
  return figure(scope.resource, `${words(amount("used", plan))} allocated of ${words(total)}`, pie);
}

function plansView(run) {
  if (!run.has_plans) return null;
  const { queues } = run;
  const state = {};
  const panels = [];
  const live = (draw) => panels[panels.push(panel(draw)) - 1];
  const redraw = () => panels.forEach((each) => each.redraw());
  const controls = el(
    "div.controls",
    choice("By", ["top-level consumer", "leaf consumer"], state, "leaves", redraw),
    timeSlider(run, state, redraw),
  );
  const plan = (queue) => {
    const scopes = () =>
      queues.scopes.filter((scope) => scope.hosts === "the cluster" && planTotal(scope, queue, state.point) > 0);
    const share = (scope) =>
      format(valueAt(scope.used[queue], state.point) / planTotal(scope, queue, state.point), "fraction");
    const leaves = leavesUnder(queues.children, queue);
    const summary = live(
      () =>
        `${leaves.length} leaf consumers. Allocated: ${scopes()
          .map((scope) => `${share(scope)} of its ${scope.resource}`)
          .join(", ")}.`,
    );
    const pies = () =>
      el(
        "div.grid",
        scopes().map((scope) =>
          planPie(queues, scope, queue, state.leaves ? leaves : queues.children[queue], state.point),
        ),
      );
    return folded("details.plan", [el("b", pathOf(queues, queue)), summary], () => live(pies));
  };
  return [controls, queues.children[0].map(plan)];
}
