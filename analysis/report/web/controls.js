// Elements are built from text nodes only, so a name from a trace is never read as markup.

// `tag` may have classes, as "p.note". Children may be nested lists; those that are false or empty are left out.
function el(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

function titled(node, title) {
  node.title = title;
  return node;
}

function link(text, act) {
  const button = el("button.link", text);
  button.onclick = act;
  return button;
}

// A part of the page that is drawn anew from the state of its controls.
function panel(draw) {
  const node = el("div");
  node.redraw = () => {
    dropCharts(node);
    node.replaceChildren(el("div", draw()));
    queueMicrotask(drawCharts);
  };
  node.redraw();
  return node;
}

// Sets `state[key]` to the index of the chosen option. With nothing to choose from, there is no control.
function choice(label, options, state, key, changed) {
  state[key] ??= 0;
  if (options.length < 2) return null;
  const select = el(
    "select",
    options.map((option) => el("option", option)),
  );
  select.selectedIndex = state[key];
  select.onchange = () => {
    state[key] = select.selectedIndex;
    changed();
  };
  return el("label", `${label} `, select);
}

// Sets `state.point`. It starts where the cluster is fullest.
function timeSlider(run, state, changed) {
  const { times, scopes } = run.queues;
  const fullness = times.map((_, point) =>
    Math.max(...scopes.map((scope) => scope.hosts === "the cluster" && valueAt(scope.used[0], point) / scope.size)),
  );
  const peak = fullness.indexOf(Math.max(...fullness));
  const input = Object.assign(el("input"), { type: "range", min: 0, max: times.length - 1, value: peak });
  const output = el("output");
  const read = () => {
    state.point = input.valueAsNumber;
    output.textContent = formatTime(times[state.point], run.dated);
  };
  input.oninput = () => {
    read();
    changed();
  };
  read();
  return el("label.slider", "Time", input, output);
}

// Its content is made when it is first opened.
function folded(tag, summary, content) {
  const node = el(tag, el("summary", summary));
  node.fill = () => {
    node.fill = () => {};
    node.append(el("div", content()));
    queueMicrotask(drawCharts);
  };
  node.ontoggle = () => node.fill();
  return node;
}
