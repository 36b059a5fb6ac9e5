function usageView({ usage, queues }) {
  if (usage.resources.length === 0) return null;
  const state = {};
  const choose = (label, options, name) => choice(label, options, state, name, () => tables.redraw());
  const controls = el(
    "div.controls",
    choose("By", usage.kinds, "kind"),
    choose(
      "Resource",
      usage.resources.map(({ name }) => name),
      "resource",
    ),
    choose("Dates", usage.dates, "dates"),
    choose("Weekdays", usage.weekdays, "weekdays"),
    choose("Hours", usage.hours, "hours"),
  );
  const tables = panel(() => {
    const selection =
      usage.selections[(state.dates * usage.weekdays.length + state.weekdays) * usage.hours.length + state.hours];
    if (!selection.resources) return el("p", `The run has no time ${selection.text}.`);
    const { name, columns } = usage.resources[state.resource];
    const { cluster, tenants } = selection.resources[state.resource];
    const rows = tenants[state.kind];
    const part = ({ title, columns: names }) => {
      const shown = onlyColumns({ columns, rows }, names);
      return shown.columns.length > 1 && [el("h4", `${title} by ${usage.kinds[state.kind]}`), table(shown)];
    };
    return [
      el("p", `Of ${name}, ${selection.text}. ${usage.note}`),
      table(cluster),
      state.kind === 0 &&
        rows.length < queues.children.length &&
        el("p.note", `The ${rows.length} pools that were allocated the most.`),
      usage.parts.map(part),
    ];
  });
  const hint =
    "A pool includes those below it. For any other time, give headroom report --from, --to, --weekdays or --hours.";
  return [controls, tables, el("p.note", hint)];
}
