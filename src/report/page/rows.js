// The rows of the chart. Each has a height, draws itself, and says what lies at a point.

/** What the reader has singled out: search matches, the chosen task and the one pointed at. */
const spotlight = { matches: null, task: null, windows: new Map(), hovered: null };

const INDENT = 14;
/** Planned loads and levels are drawn only if they can differ from the executed ones. */
const showsPlan = isUnfinished || data.tasks.some(hasDeparted);

const statusOf = ({ fate }) => LOOK[fate]?.name.toLowerCase() ?? fate;


function reasonOf(task) {
  const reason = task.fate === "dropped" ? lastNews(task) || task.reason : task.reason || lastNews(task);
  return reason.replaceAll("; option ", ";\noption ");
}

function taskDetails(task) {
  const describe = (run) => {
    const option = run.option === null ? "" : `, option ${task.options[run.option].name}`;
    return `${span(run)}\n${duration(run.end - run.start)}${option}`;
  };
  const hold = ({ resource, demand, setup, teardown }) =>
    `${data.resources[resource].name} × ${number(demand)}` +
    (setup ? `, setup ${duration(setup)}` : "") +
    (teardown ? `, teardown ${duration(teardown)}` : "");
  const change = ({ store, amount }) => `${data.stores[store].name} ${amount > 0 ? "+" : ""}${number(amount)}`;
  const holds = holdsOf(task, (task.actual ?? task.planned)?.option);
  const facts = [
    ["Status", statusOf(task)],
    ["Planned", task.planned && describe(task.planned)],
    [task.fate === "waiting" ? "Now planned" : "Executed", task.actual && hasDeparted(task) && describe(task.actual)],
    ["Reason", reasonOf(task)],
    ["Asks for", duration(task.duration)],
    ["Priority", number(task.priority) + (task.mandatory ? ", mandatory" : "")],
    ["Holds", holds.map(hold).join("\n")],
    ["Changes", task.changes.map(change).join("\n")],
    ...task.attributes,
  ];
  return { title: task.name, facts: facts.filter(([, text]) => text), task };
}

class Heading {
  height = 26;
  folded = false;

  constructor(name, rows) {
    Object.assign(this, { name, rows });
  }

  drawLabel(pen, top) {
    rule(pen, COLOUR.wash, 0, top, pen.canvas.width, this.height);
    const [x, y] = [INDENT, top + this.height / 2];
    const arrow = this.folded ? [[x + 2, y - 4], [x + 7, y], [x + 2, y + 4]] : [[x, y - 3], [x + 8, y - 3], [x + 4, y + 2]];
    polygon(pen, COLOUR.muted, arrow);
    write(pen, this.name, x + 14, y, { weight: 600 });
  }

  draw() {}

  at() {}
}

/** One resource's tasks. Plans that were not kept lie on lanes below those that ran. */
class ResourceRow {
  constructor(index, bars) {
    const resource = data.resources[index];
    Object.assign(this, { index, bars, resource, name: resource?.name ?? "No resource" });
    const isLeft = (bar) => bar.look === "left";
    const lanes = Math.max(1, deal(bars.filter(isLeft), deal(bars.filter((bar) => !isLeft(bar)), 0)));
    this.pitch = clamp(Math.floor(240 / lanes), 3, 20);
    this.height = lanes * this.pitch + 6;
    this.closed = complement(openings(resource?.windows ?? []));
    this.outages = spans(resource?.outages ?? []);
    // A name written over an outage would seem to be the outage's.
    const outageEnds = this.outages.map(({ end }) => end);
    for (const bar of bars) bar.next = Math.min(bar.next ?? Infinity, this.outages[rank(outageEnds, bar.to)]?.start ?? Infinity);
    this.use = resource ? useOf(index) : null;
  }

  drawLabel(pen, top) {
    write(pen, this.name, INDENT, top + 13, { room: view.left - INDENT - 48 });
    if (this.use === null) return;
    write(pen, `${Math.round(100 * this.use)}%`, view.left - 8, top + 13, { colour: COLOUR.muted, size: 11, align: "right" });
  }

  draw(pen, top) {
    const bands = { closed: this.closed, outage: this.outages, window: spotlight.windows.get(this.index) ?? [] };
    for (const [look, list] of Object.entries(bands)) {
      for (const { start, end } of list.filter(({ start, end }) => view.shows(start, end))) {
        const [left, width] = view.extent(start, end);
        box(pen, LOOK[look], left, top, width, this.height - 1);
      }
    }
    for (const bar of this.bars) {
      if (!view.shows(bar.from, bar.to)) continue;
      pen.globalAlpha = spotlight.matches?.has(bar.task) === false ? 0.18 : 1;
      this.drawBar(pen, bar, top + 3 + bar.lane * this.pitch, this.pitch - (this.pitch > 8 ? 2 : 1));
    }
    pen.globalAlpha = 1;
  }

  drawBar(pen, { task, run, look: key, from, to, next }, top, height) {
    const look = LOOK[key];
    if ((from < run.start || to > run.end) && key !== "left") {
      const [left, width] = view.extent(from, to);
      box(pen, LOOK.margin, left, top + height / 4, width, height / 2);
    }
    const [left, full] = view.extent(run.start, run.end);
    const width = full > 3 ? full - 1 : full;
    const [middle, half] = [top + height / 2, height / 3];
    if (run.end > run.start) box(pen, look, left, top, width, height);
    else polygon(pen, look.edge ?? look.fill, [[left - half, middle], [left, middle - half], [left + half, middle], [left, middle + half]]);
    if (height > 12) {
      const after = Math.max(view.x(to), left + Math.max(width, half)) + 2;
      const beside = { left: after, width: Math.min(view.x(next), view.right) - after };
      caption(pen, (look.sign ?? "") + task.name, look, { left, width }, beside, middle + 0.5);
    }
    if (task === spotlight.task || task === spotlight.hovered) {
      Object.assign(pen, { strokeStyle: COLOUR.ink, lineWidth: 2 });
      pen.strokeRect(left - 1, top - 1, width + 2, height + 2);
      pen.lineWidth = 1;
    }
  }

  at(x, y) {
    if (x < view.left) {
      const use = this.use === null ? [] : [["Use", `${number(100 * this.use, 3)}% of what was available`]];
      return this.resource && { title: this.name, facts: [["Capacity", number(this.resource.capacity)], ...use] };
    }
    const [time, lane] = [view.time(x), Math.floor((y - 3) / this.pitch)];
    const onLane = this.bars.filter((bar) => bar.lane === lane);
    const within = (tolerance) => onLane.find((bar) => bar.from <= view.time(x + tolerance) && view.time(x - tolerance) <= bar.to);
    const bar = within(0) ?? within(5);
    if (bar) return taskDetails(bar.task);
    for (const [look, list] of [[LOOK.outage, this.outages], [LOOK.closed, this.closed]]) {
      const found = list.find(({ start, end }) => start <= time && time < end);
      const until = found && (found.end < Infinity ? moment(found.end) : "the end");
      if (found) return { title: this.name, facts: [[look.name, `${moment(found.start)} to ${until}`]] };
    }
  }
}

/** A row with an axis of values. Arithmetic is on halves, so that no range overflows. */
class ValueRow {
  constructor(name, note, height, low, high) {
    const pad = low === high ? Math.abs(low) / 10 || 1 : high / 50 - low / 50;
    const finite = (value) => clamp(value, -Number.MAX_VALUE, Number.MAX_VALUE);
    Object.assign(this, { name, note, height, low: finite(low - pad), high: finite(high + pad) });
  }

  y(top) {
    const share = (value) => (value / 2 - this.low / 2) / (this.high / 2 - this.low / 2);
    return (value) => top + this.height - 10 - share(value) * (this.height - 20);
  }

  ticks() {
    return ticks(this.low, this.high, roundStep((this.high / 2 - this.low / 2) / (this.height / 42)));
  }

  drawLabel(pen, top) {
    const small = { colour: COLOUR.muted, size: 11 };
    let room = view.left - INDENT - 16;
    let widest = 0;
    for (const tick of this.ticks()) {
      write(pen, number(tick, 12), view.left - 8, this.y(top)(tick), { ...small, align: "right" });
      widest = Math.max(widest, pen.measureText(number(tick, 12)).width);
    }
    room -= widest;
    write(pen, this.name, INDENT, top + 14, { room });
    write(pen, this.note, INDENT, top + 30, { ...small, room });
  }

  draw(pen, top) {
    const y = this.y(top);
    for (const tick of this.ticks()) rule(pen, COLOUR.grid, view.left, y(tick), view.right - view.left, 1);
    pen.lineJoin = "round";
    this.drawValues(pen, y);
    pen.lineWidth = 1;
  }
}

/** A load or a store's level: filled as executed, and dashed as planned. */
class LevelRow extends ValueRow {
  constructor({ name, capacity }, asPlanned, asExecuted) {
    const low = asExecuted.values.reduce((a, b) => Math.min(a, b), 0);
    const high = asExecuted.values.reduce((a, b) => Math.max(a, b), capacity);
    super(name, `capacity ${number(capacity)}`, 72, low, high);
    Object.assign(this, { capacity, asPlanned, asExecuted });
  }

  drawValues(pen, y) {
    rule(pen, "#9aa4b0", view.left, y(this.capacity), view.right - view.left, 1);
    pen.beginPath();
    if (showsPlan) plot(pen, this.asPlanned, y, { stepped: true, until: whole.end });
    pen.strokeStyle = COLOUR.muted;
    pen.setLineDash([3, 2]);
    pen.stroke();
    pen.setLineDash([]);
    pen.beginPath();
    plot(pen, this.asExecuted, y, { stepped: true, until: executedUntil });
    Object.assign(pen, { strokeStyle: COLOUR.blue, lineWidth: 1.5, fillStyle: "#0072b229" });
    pen.stroke();
    const [left, width] = view.extent(whole.start, executedUntil);
    pen.lineTo(left + width, y(0));
    pen.lineTo(left, y(0));
    pen.fill();
  }

  at(x) {
    if (x < view.left) return { title: this.name, facts: [["Capacity", number(this.capacity)]] };
    const time = clamp(view.time(x), whole.start, whole.end);
    const level = ({ times, values }) => `${number(values[rank(times, time) - 1])} of ${number(this.capacity)}`;
    const facts = [["Time", moment(time)], ["Planned", level(this.asPlanned)]];
    return { title: this.name, facts: time <= executedUntil ? [...facts, ["Executed", level(this.asExecuted)]] : facts };
  }
}

/** One label's observations, joined by lines, or its states, as steps. */
class SeriesRow extends ValueRow {
  constructor(series) {
    const note = plural(series.count, "value") + (series.times.length < series.count ? ", thinned" : "");
    super(series.name, note, series.is_state ? 56 : 104, series.minimum, series.maximum);
    this.series = series;
  }

  drawValues(pen, y) {
    const { times, values, is_state } = this.series;
    const colour = is_state ? COLOUR.purple : COLOUR.green;
    const [first, end] = [Math.max(0, rank(times, view.start) - 1), rank(times, view.end)];
    const pixelsEach = (view.right - view.left) / (end - first);
    pen.beginPath();
    plot(pen, this.series, y, { stepped: is_state, until: Math.max(data.now, times.at(-1)) });
    // Browsers stroke hairlines far faster, and dense data needs no more.
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: pixelsEach < 0.25 ? 1 : 1.5 });
    pen.stroke();
    for (let index = first; index < end && pixelsEach > 12; index++) {
      pen.beginPath();
      pen.arc(view.x(times[index]), y(values[index]), 2.2, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** Of the values in the pixels under the pointer, the nearest, so that a peak can be picked. */
  at(x, y) {
    if (x < view.left) return { title: this.name, facts: [["Has", this.note]] };
    const { times, values } = this.series;
    const first = Math.max(0, rank(times, view.time(x - 3)) - 1);
    const last = Math.min(times.length - 1, rank(times, view.time(x + 3)));
    const height = this.y(0);
    const distance = (index) => Math.hypot(3 * (view.x(times[index]) - x), height(values[index]) - y);
    let nearest = first;
    for (let index = first; index <= last; index++) if (distance(index) < distance(nearest)) nearest = index;
    const facts = [["Time", moment(times[nearest])], ["Value", number(values[nearest], 9)]];
    return { title: this.name, facts, point: [view.x(times[nearest]), height(values[nearest])] };
  }
}

/** A mark for each warning, or for each change to the plan. */
class NoticeRow {
  height = 26;

  constructor(name, noun, { first }, colour, outline) {
    Object.assign(this, { name, noun, notices: first, colour, outline });
  }

  drawLabel(pen, top) {
    write(pen, this.name, INDENT, top + 13, {});
  }

  draw(pen, top) {
    const shown = this.notices.filter(({ time }) => view.shows(time, time));
    for (const x of new Set(shown.map(({ time }) => Math.round(view.x(time))))) {
      polygon(pen, this.colour, this.outline.map(([right, down]) => [x + right, top + 12 + down]));
    }
  }

  at(x) {
    const near = this.notices.filter(({ time }) => Math.abs(view.x(time) - x) <= 6);
    if (x < view.left || !near.length) return undefined;
    return { title: plural(near.length, this.noun), facts: near.slice(0, 8).map(({ time, text }) => [moment(time), text]) };
  }
}

function makeHeadings() {
  const resources = barsByResource().map((bars, index) => new ResourceRow(index, bars));
  if (data.tasks.every((task) => task.holds.length || task.options.some(({ holds }) => holds.length))) {
    if (!resources.at(-1).bars.length) resources.pop();
  }
  // Where every task takes all of a resource, its load says no more than its bars do.
  const isShared = ({ capacity }, index) =>
    [planned, executed].some(({ loads }) => loads[index].values.some((load) => load !== 0 && load !== capacity));
  const loads = data.resources.flatMap((resource, index) =>
    isShared(resource, index) ? [new LevelRow(resource, planned.loads[index], executed.loads[index])] : []);
  const stores = data.stores.map((store, index) => new LevelRow(store, planned.levels[index], executed.levels[index]));
  const series = (states) => data.series.filter(({ is_state }) => is_state === states).map((each) => new SeriesRow(each));
  const key = showsPlan ? " (dashed: as planned)" : "";
  return [
    new Heading("Tasks by resource, and its use", resources),
    new Heading(`Load of shared resources${key}`, loads),
    new Heading(`Store levels${key}`, stores),
    new Heading("Observations", series(false)),
    new Heading("States", series(true)),
  ].filter(({ rows }) => rows.length);
}

const headings = makeHeadings();
const noticeRows = [
  new NoticeRow("Changes", "change", data.changes, COLOUR.purple, [[0, -6], [5, 0], [0, 6], [-5, 0]]),
  new NoticeRow("Warnings", "warning", data.warnings, COLOUR.vermilion, [[0, -6], [6, 6], [-6, 6]]),
].filter(({ notices }) => notices.length);
