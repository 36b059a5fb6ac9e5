function groupGraphs(run, group, state) {
  const { times } = run.hosts;
  const [running, suspended] = group.jobs;
  const has = (values) => values.some((value) => value !== null);
  const jobLines = [
    { name: "running, average", values: running.mean },
    { name: "maximum", values: running.most, colour: PURPLE, dashed: true },
    { name: "suspended, average", values: suspended.mean, colour: ORANGE },
    { name: "maximum", values: suspended.most, colour: RED, dashed: true },
  ].filter((line) => has(line.values));
  const bands = (name) => group.bands.map((band) => ({ name: band.name, values: band[name] }));
  const heat = panel(() =>
    state.heat ? heatMap(run, times, bands("memory"), "mib") : heatMap(run, times, bands("cpu"), "fraction"),
  );
  const hasMemory = has(group.memory);
  const graph = (title, note, ...drawing) =>
    figure(`${title}, group ${group.name}`, note, timeline(run, times, ...drawing));
  return [
    el(
      "div.grid",
      graph(
        "CPU utilization",
        "The percentage of all its CPUs that is busy.",
        [{ name: "ut", values: group.cpu, filled: true }],
        "fraction",
        { top: 1.05 },
      ),
      hasMemory && [
        graph(
          "Available memory",
          "Of one host, on average.",
          [{ name: "mem", values: group.memory, colour: GREEN, filled: true }],
          "mib",
        ),
        graph("Available memory by host", "Point at a line for its name.", bands("memory"), "mib", { keyed: false }),
        jobLines.length > 0 && graph("Memory of the jobs", "What one job uses on the group's hosts.", jobLines, "mib"),
      ],
    ),
    figure(
      `Heat map, group ${group.name}`,
      `Like the graphs, read at ${times.length} times. A row is a host or, in a large group, the mean of some neighbours.`,
      el(
        "div.controls",
        choice("Show", hasMemory ? ["CPU utilization", "available memory"] : [], state, "heat", heat.redraw),
      ),
      heat,
    ),
  ];
}

function jobsOnHost({ hosts, jobs, job_columns, job_counts }, host) {
  const rows = jobs[host];
  return [
    el("h4", `Jobs on ${hosts.rows[host][0]}`),
    rows.length ? table({ columns: job_columns, rows }) : el("p", "None."),
    rows.length < job_counts[host] && el("p.note", `The ${rows.length} largest of ${withCommas(job_counts[host])}.`),
  ];
}

function hostsView(run) {
  const { moment, groups, hosts, members, graphs } = run.hosts;
  const state = { group: 0, host: null };
  const jobs = panel(() => state.host !== null && jobsOnHost(run.hosts, state.host));
  const openHost = (index) => {
    state.host = members[state.group][index];
    jobs.redraw();
    jobs.scrollIntoView({ block: "nearest" });
  };
  const ofGroup = panel(() => [
    el("h4", `Hosts of the group ${groups.rows[state.group][0]}`),
    table(
      { columns: hosts.columns, rows: members[state.group].map((host) => hosts.rows[host]) },
      { open: openHost, explained: false, atFirst: 8 },
    ),
  ]);
  const graphsOfGroup = panel(() =>
    graphs[state.group]
      ? groupGraphs(run, graphs[state.group], state)
      : el("p.note", `Only the first ${graphs.length} groups have graphs.`),
  );
  const openGroup = (group) => {
    Object.assign(state, { group, host: null });
    for (const part of [ofGroup, jobs, graphsOfGroup]) part.redraw();
  };
  return [
    el(
      "p",
      `The load at ${moment}, when the most was allocated. A group leads to its hosts and graphs, and a host to its jobs.`,
    ),
    table(groups, { open: openGroup }),
    ofGroup,
    jobs,
    graphsOfGroup,
  ];
}
