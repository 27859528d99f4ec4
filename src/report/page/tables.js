// The tables under the chart. The filter narrows them too, and paper gets every row.

const ROWS_AT_ONCE = 200;

const unplaced = data.tasks.filter((task) => !task.planned && !task.actual);
const departed = data.tasks.filter(hasDeparted);

/** Whether the filter leaves a row that a task holds in one of these runs, or with none, could hold. */
function isOnShownRow(task, runs = [task.actual, task.planned].filter(Boolean)) {
  const options = runs.length ? runs.map(({ option }) => option) : optionsOf(task);
  return options.some((option) => !rowFor(task, option).isHidden);
}

class Table {
  /**
   * Each column is its heading, the class of its cells, and the rich text that it shows of an item.
   * One that is empty for every item is left out. `isShown` says what the filter leaves.
   */
  constructor(id, title, noun, items, columns, { isShown = () => true, total = items.length, remark = "" } = {}) {
    Object.assign(this, { noun, items, isShown, total, remark });
    this.columns = columns.filter(([, , show]) => items.some(show));
    this.note = element("small", {});
    this.body = element("tbody", {});
    this.more = element("button", { className: "more", onclick: () => this.showMore() }, "Show more");
    const head = element("tr", {}, ...this.columns.map(([name, className]) => element("th", { className, scope: "col" }, name)));
    const table = element("table", {}, element("thead", {}, head), this.body);
    const scroller = element("div", { className: "scroller", tabIndex: 0 }, table, this.more);
    if (items.length) byId("tables").append(element("section", { id }, element("h2", {}, title, " ", this.note), scroller));
  }

  rowOf(item) {
    const cells = this.columns.map(([name, className, show]) => {
      const cell = element("td", { className }, element("span", {}, ...nodesOf(show(item))));
      cell.dataset.heading = name;
      return cell;
    });
    return element("tr", {}, ...cells);
  }

  /** Starts afresh, with at most so many rows. A table that can is kept to the span `during`. */
  fill(limit, during = ALWAYS[0]) {
    const { items, total, noun } = this;
    this.shown = items.filter((item) => this.isShown(item, during));
    const share = this.shown.length < items.length ? `filtered to ${count(this.shown.length)} of ` : "";
    const cut = items.length < total ? `the first ${count(items.length)} of ` : "";
    this.note.textContent = share + cut + plural(total, noun) + this.remark;
    this.body.replaceChildren();
    this.showMore(limit);
  }

  showMore(limit = ROWS_AT_ONCE) {
    const first = this.body.childElementCount;
    for (const item of this.shown.slice(first, first + limit)) this.body.append(this.rowOf(item));
    this.more.hidden = first + limit >= this.shown.length;
  }
}

function taskTables() {
  const taskColumn = ["Task", "name", (task) => [taskLink(task)]];
  const zone = isDated ? " (UTC)" : "";
  const duty = (task) => (task.pin ? ", pinned" : task.mandatory ? ", mandatory" : "");
  const resources = (task) => holdsOf(task, task.actual.option).map(holdText).join(", ");
  const scheduled = data.tasks.filter((task) => task.actual).sort((a, b) => a.actual.start - b.actual.start);
  return [
    new Table("unplaced", "Unplaced tasks", "task", [...unplaced].sort((a, b) => b.mandatory - a.mandatory), [
      taskColumn,
      ["Status", "brief", (task) => task.fate + duty(task)],
      ["Asks for", "brief number", asksFor],
      ["Priority", "brief number", (task) => number(task.priority)],
      [isDated ? `Reason${zone}` : "Reason, with times in seconds", "", reasonOf],
    ], { isShown: (task) => isOnShownRow(task) }),
    new Table("departures", "Departures from the plan", "task", departed, [
      taskColumn,
      ["Status", "brief", statusOf],
      [`Planned${zone}`, "name", (task) => (task.planned ? span(task.planned) : "—")],
      ["Executed, or now planned", "name", (task) => (task.actual ? span(task.actual) : "—")],
      ["Reason", "", reasonOf],
    ], { isShown: (task) => isOnShownRow(task) }),
    new Table("schedule", "Schedule", "task", scheduled, [
      [`Start${zone}`, "brief", (task) => moment(task.actual.start)],
      [`End${zone}`, "brief", (task) => moment(task.actual.end)],
      ["Length", "brief number", (task) => duration(lengthOf(task.actual))],
      taskColumn,
      ["Option", "name", (task) => optionOf(task, task.actual)],
      ["Status", "brief", (task) => statusOf(task) + (keepsPin(task, task.actual) ? ", pinned" : "")],
      ["Resources", "", resources],
    ], {
      isShown: (task, { start, end }) => isOnShownRow(task, [task.actual]) && task.actual.end >= start && task.actual.start <= end,
      remark: isUnfinished ? ", as executed or now planned" : ", as executed",
    }),
  ];
}

function noticeTable(id, title, noun) {
  return new Table(id, title, noun, data[id].first, [
    [isDated ? "Time (UTC)" : "Time", "brief", ({ time }) => [{ text: moment(time), go: () => reveal(null, { start: time, end: time }) }]],
    ["Record", "", noticeText],
    ["Value", "brief number", ({ value }) => (value === null ? "" : number(value))],
  ], { total: data[id].count });
}

function excursionTable() {
  const rowOf = ({ store }) => namedRows.find((row) => row.store === store);
  return new Table("excursions", "Stores out of range", "span", excursions, [
    ["Store", "name", ({ store }) => store.name],
    [isDated ? "When (UTC)" : "When", "brief", (it) => [{ text: span(it), go: () => reveal(rowOf(it), it, 1) }]],
    ["Level", "", excursionText],
  ], { isShown: (it) => !rowOf(it).isHidden, total: data.excursions.count, remark: isUnfinished ? ", as executed or now planned" : ", as executed" });
}

function seriesTable() {
  const exact = (name, key) => [name, "number", ({ series }) => number(series[key])];
  // A mean has six digits beyond those that all the values share.
  const mean = (name, key) => [name, "number", ({ series }) => {
    const shared = Math.log10(Math.abs(series[key] / 2) / (series.maximum / 2 - series.minimum / 2));
    return rounded(series[key], Math.min(15, 6 + Math.max(0, Math.floor(shared) || 0)));
  }];
  return new Table("series", "Observations and states", "label", namedRows.filter((row) => row.series), [
    ["Label", "name", ({ series }) => series.name],
    ["Count", "number", ({ series }) => count(series.count)],
    exact("Minimum", "minimum"),
    exact("Maximum", "maximum"),
    mean("Mean", "mean"),
    mean("Time-weighted mean", "time_weighted_mean"),
    ["Deviation", "number", ({ series }) => rounded(series.deviation, 6)],
    exact("Last", "last"),
  ], { isShown: (row) => !row.isHidden, remark: ", over every recorded value; means and deviations are rounded" });
}

const tables = [excursionTable(), ...taskTables(), noticeTable("warnings", "Warnings", "warning"), noticeTable("changes", "Changes", "change"), seriesTable()];
// What needs attention comes first, and the long list last.
if (byId("schedule")) byId("tables").append(byId("schedule"));
