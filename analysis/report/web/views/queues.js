const MOST_OPEN_QUEUES = 60;

const pathOf = (queues, queue) => queues.totals.rows[queue][0];

function scopeChoice(queues, state, changed) {
  const name = ({ resource, hosts }) => `${resource} of ${hosts}`;
  return choice("Show", queues.scopes.map(name), state, "scope", changed);
}

function queueBar(scope, queue, point, promised) {
  const [used, guarantee, maximum] = ["used", "guarantee", "maximum"].map(
    (name) => valueAt(scope[name][queue], point) / scope.size,
  );
  const part = (kind, share) => share > 0 && styled(el(`i.${kind}`), { width: `${100 * Math.min(share, 1)}%` });
  const held = promised
    ? [part("guarantee", guarantee), part("borrowed", used), part("used", Math.min(used, guarantee))]
    : part("used", used);
  const shares = [used, promised ? guarantee : null, maximum].map((share) => el("span", format(share, "fraction")));
  return [el("span.bar", held, part("maximum", maximum)), el("span.shares", shares)];
}

function queueTimelines(run, scope, queue) {
  const line = (name, style) => ({ name, values: scope[name][queue], ...style });
  const held = [
    line("used", { filled: true }),
    ...(run.queues.has_guarantees ? [line("guarantee", { colour: GREEN })] : []),
    line("maximum", { colour: GREY, dashed: true }),
  ];
  const title = (what) => `${what} ${scope.resource} of ${pathOf(run.queues, queue)}`;
  return el(
    "div.grid",
    figure(title("Used"), "", timeline(run, run.queues.times, held, scope.measure)),
    figure(
      title("Pending"),
      "",
      timeline(run, run.queues.times, [line("pending", { colour: ORANGE, filled: true })], scope.measure),
    ),
  );
}

// Parents start open, as far as the page stays readable. A leaf opens on its jobs and its timelines.
function queueTree(run, state) {
  const { children, totals, scopes } = run.queues;
  const rows = [];
  const timelines = [];
  const leaf = (queue) => {
    timelines.push(panel(() => queueTimelines(run, scopes[state.scope], queue)));
    return el(
      "div.leaf",
      table({ columns: totals.columns, rows: [totals.rows[queue]] }, { explained: false }),
      timelines.at(-1),
    );
  };
  const node = (queue, depth, above) => {
    const path = pathOf(run.queues, queue);
    const name = styled(titled(el("span.name", path.slice(above)), path), { paddingLeft: `${16 * depth}px` });
    const below = () => children[queue].map((child) => node(child, depth + 1, path.length + 1));
    const details = folded("details", name, () => (children[queue].length ? below() : leaf(queue)));
    rows.push(() =>
      details.firstChild.replaceChildren(
        name,
        ...queueBar(scopes[state.scope], queue, state.point, run.queues.has_guarantees),
      ),
    );
    rows.at(-1)();
    details.open =
      children[queue].length > 0 && (depth === 0 || rows.length + children[queue].length <= MOST_OPEN_QUEUES);
    if (details.open) details.fill();
    return details;
  };
  const heading = el(
    "div.heading.note",
    el("span"),
    el("span"),
    el(
      "span.shares",
      ["used", "guarantee", "max"].map((word) => el("span", word)),
    ),
  );
  const tree = el("div.tree", heading, node(0, 0, 0));
  tree.moveBars = () => rows.forEach((row) => row());
  tree.redraw = () => [tree.moveBars(), timelines.forEach((each) => each.redraw())];
  return tree;
}

// The first level of the tree that has more than one queue.
function mainQueues({ children }) {
  let level = children[0];
  while (level.length === 1 && children[level[0]].length) level = children[level[0]];
  return level;
}

function clusterTimelines(run, scope) {
  const queues = mainQueues(run.queues);
  const lines = (name) =>
    queues.map((queue) => ({
      name: pathOf(run.queues, queue),
      values: scope[name][queue],
      filled: queues.length <= 5,
    }));
  const draw = (name) => timeline(run, run.queues.times, lines(name), scope.measure, { keyed: queues.length <= 5 });
  if (queues.length === 0 || queues.length > MOST_OPEN_QUEUES) return queueTimelines(run, scope, 0);
  return el(
    "div.grid",
    figure(`Used ${scope.resource}`, "", draw("used")),
    figure(`Pending ${scope.resource}`, "", draw("pending")),
  );
}

function queuesView(run) {
  const { queues } = run;
  if (queues.scopes.length === 0) return null;
  const state = {};
  const controls = el(
    "div.controls",
    scopeChoice(queues, state, () => [note, tree, timelines].forEach((part) => part.redraw())),
    timeSlider(run, state, () => tree.moveBars()),
  );
  const note = panel(() => {
    const { size, measure, resource, hosts } = queues.scopes[state.scope];
    const words = { used: "used", borrowed: "used beyond the guarantee", guarantee: "guarantee", maximum: "maximum" };
    return el(
      "p.legend",
      Object.entries(queues.has_guarantees ? words : { used: "used", maximum: "maximum" }).map(([kind, text]) =>
        el("span", el(`i.key.${kind}`), text),
      ),
      `Percentages of the ${format(size, measure)} ${resource} of ${hosts}, as means over the ${formatDuration(queues.step)} up to the chosen time.`,
    );
  });
  const tree = queueTree(run, state);
  const timelines = panel(() => clusterTimelines(run, queues.scopes[state.scope]));
  const hint = el(
    "p.note",
    "Drag across a timeline to zoom in, and double-click to zoom out. Open a leaf for its own.",
  );
  return [controls, tree, note, timelines, hint, el("h4", "Over the whole run"), table(queues.totals)];
}
