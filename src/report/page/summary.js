// The headline figures and the legend. This is where the page starts.

function showFigures() {
  const placed = data.tasks.filter((task) => task.planned);
  const time = placed.reduce((sum, { planned }) => Number((sum + lengthOf(planned)).toPrecision(15)), 0);
  const mandatory = unplaced.filter((task) => task.mandatory).length;
  const kept = data.tasks.filter((task) => task.fate === "kept").length;
  // Each is a name, a value, the id of the table that lists it, and whether it calls for attention.
  const ofTasks = [
    ["Tasks planned", `${count(placed.length)} of ${count(data.tasks.length)}`, "schedule"],
    ["Time planned", duration(time)],
    ["Never placed", count(unplaced.length), "unplaced"],
    mandatory && ["Mandatory, unplaced", count(mandatory), "unplaced", true],
    ["Ran as planned", count(kept)],
    ["Left the plan", count(departed.length), "departures", departed.length],
  ];
  const warnings = ["Warnings", count(data.warnings.count), "warnings", data.warnings.count];
  const outOfRange = excursions.length && ["Out of range", plural(new Set(excursions.map(({ store }) => store)).size, "store"), "excursions", true];
  for (const [name, text, table, alert] of [...(data.tasks.length ? ofTasks : []), outOfRange, warnings].filter(Boolean)) {
    const value = element("dd", {}, byId(table) ? element("a", { href: `#${table}` }, text) : text);
    byId("figures").append(element("div", { className: alert ? "alert" : "" }, element("dt", {}, name), value));
  }
}

function showSubtitle() {
  const [verb, horizon] = [isUnfinished ? "stopped" : "ended", data.horizon === null ? "" : ` The horizon is ${moment(data.horizon)}.`];
  const text = isDated
    ? `Began at ${moment(0)} and ${verb} at ${moment(data.now)}.${horizon} Times are in UTC.`
    : `The run ${verb} at ${moment(data.now)}.${horizon} Times count from the epoch, ${number(data.epoch)} s.`;
  byId("subtitle").append(...nodesOf(text));
}

/** The legend has only the looks that this run uses. */
function showLegend() {
  const used = new Set();
  for (const row of resourceRows) {
    for (const { run, look, from, to } of row.bars) {
      used.add(look);
      if (from < run.start || to > run.end) used.add("margin");
    }
    if (row.closed.length) used.add("closed");
    if (row.outages.length) used.add("outage");
  }
  if (data.horizon !== null) used.add("beyond");
  if (data.tasks.some(({ pin }) => pin)) used.add("pin");
  for (const { kind } of data.changeovers) used.add(kind);
  if (executed.capacities.some(({ values }) => values.length > 1)) used.add("capacity");
  if (data.stores.some(({ floor }) => floor)) used.add("floor");
  if (excursions.length) used.add("excursion");
  if (data.series.some(({ store }) => store !== null)) used.add("measured");
  if (data.series.some(({ bands, store }) => bands.length && store === null)) used.add("band");
  byId("legend").replaceChildren(...Object.keys(LOOK).filter((key) => used.has(key)).map((key) => keyTo(LOOK[key])));
}

function applyTheme() {
  readTheme();
  showLegend();
  choose(spotlight.task);
}

showFigures();
showSubtitle();
applyTheme();
for (const table of tables) table.fill(ROWS_AT_ONCE);
chart.showWhole();
chart.layOut();
matchMedia("(prefers-color-scheme: dark)").onchange = applyTheme;
