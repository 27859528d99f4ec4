// What surrounds the chart: the headline figures, the legend and the tables.

const ROWS_AT_ONCE = 500;

const unplaced = data.tasks.filter((task) => !task.planned && !task.actual);
const departed = data.tasks.filter(hasDeparted);

function showFigures() {
  const placed = data.tasks.filter((task) => task.planned);
  const time = placed.reduce((sum, { planned }) => sum + planned.end - planned.start, 0);
  const mandatory = unplaced.filter((task) => task.mandatory).length;
  const kept = data.tasks.filter((task) => task.fate === "kept").length;
  // Each is a name, a value, the id of the table that lists it, and whether it calls for attention.
  const ofTasks = [
    ["Tasks planned", `${count(placed.length)} of ${count(data.tasks.length)}`],
    ["Time planned", duration(time)],
    ["Never placed", count(unplaced.length), "unplaced"],
    mandatory && ["Mandatory, unplaced", count(mandatory), "unplaced", true],
    ["Ran as planned", count(kept)],
    ["Left the plan", count(departed.length), "departures", departed.length],
  ];
  const warnings = ["Warnings", count(data.warnings.count), "warnings", data.warnings.count];
  for (const [name, text, table, alert] of [...(data.tasks.length ? ofTasks : []), warnings].filter(Boolean)) {
    const value = element("dd", {}, byId(table) ? element("a", { href: `#${table}` }, text) : text);
    byId("figures").append(element("div", { className: alert ? "alert" : "" }, element("dt", {}, name), value));
  }
  byId("subtitle").append(`${isUnfinished ? "Stopped" : "Ended"} at ${moment(data.now)}. Times count from the epoch, ${number(data.epoch, 17)} s.`);
}

/** The legend has only the looks that this run uses. */
function showLegend() {
  const used = new Set();
  for (const row of headings[0]?.rows.filter((row) => row instanceof ResourceRow) ?? []) {
    for (const { run, look, from, to } of row.bars) {
      used.add(look);
      if (from < run.start || to > run.end) used.add("margin");
    }
    if (row.closed.length) used.add("closed");
    if (row.outages.length) used.add("outage");
  }
  byId("legend").append(...Object.keys(LOOK).filter((key) => used.has(key)).map((key) => keyTo(LOOK[key])));
}

/** Each column is its heading, the class of its cells, and what it shows of an item. */
function showTable(id, title, note, items, columns) {
  if (!items.length) return;
  const head = element("tr", {}, ...columns.map(([name, className]) => element("th", { className }, name)));
  const rowOf = (item) => element("tr", {}, ...columns.map(([, className, show]) => element("td", { className }, show(item))));
  const body = element("tbody", {});
  const more = element("button", { className: "more" }, "Show more");
  more.onclick = () => {
    body.append(...items.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(rowOf));
    more.hidden = body.rows.length === items.length;
  };
  more.onclick();
  const table = element("table", {}, element("thead", {}, head), body);
  const heading = element("h2", {}, title, element("small", {}, note));
  byId("tables").append(element("section", { id }, heading, element("div", { className: "scroller" }, table, more)));
}

function showTables() {
  const link = (text, onclick) => element("button", { onclick }, text);
  const taskColumn = ["Task", "brief", (task) => link(task.name, () => goTo(task))];
  const mandatoryFirst = [...unplaced].sort((a, b) => b.mandatory - a.mandatory);
  showTable("unplaced", "Unplaced tasks", plural(unplaced.length, "task"), mandatoryFirst, [
    taskColumn,
    ["Status", "brief", (task) => task.fate + (task.mandatory ? ", mandatory" : "")],
    ["Asks for", "brief number", (task) => duration(task.duration)],
    ["Priority", "brief number", (task) => number(task.priority)],
    ["Reason, with times in seconds", "", reasonOf],
  ]);
  showTable("departures", "Departures from the plan", plural(departed.length, "task"), departed, [
    taskColumn,
    ["Status", "brief", statusOf],
    ["Planned", "brief", (task) => (task.planned ? span(task.planned) : "—")],
    ["Executed, or now planned", "brief", (task) => (task.actual ? span(task.actual) : "—")],
    ["Reason", "", reasonOf],
  ]);
  for (const [id, title, noun] of [["warnings", "Warnings", "warning"], ["changes", "Changes", "change"]]) {
    const { first, count: total } = data[id];
    const cut = first.length < total ? `the first ${count(first.length)} of ` : "";
    showTable(id, title, cut + plural(total, noun), first, [
      ["Time", "brief", ({ time }) => link(moment(time), () => reveal(null, { start: time, end: time }))],
      ["Record", "", ({ text }) => text],
      ["Value", "brief number", ({ value, task }) => (task ? "" : number(value))],
    ]);
  }
  const statistic = (name, key) => [name, "number", (series) => number(series[key])];
  showTable("series", "Observations and states", "over every recorded value", data.series, [
    ["Label", "", ({ name }) => name],
    ["Count", "number", (series) => count(series.count)],
    statistic("Minimum", "minimum"),
    statistic("Maximum", "maximum"),
    statistic("Mean", "mean"),
    statistic("Time-weighted mean", "time_weighted_mean"),
    statistic("Deviation", "deviation"),
    statistic("Last", "last"),
  ]);
}

showTables();
showFigures();
showLegend();
chart.show(-Infinity, Infinity);
chart.layOut();
