// The rows of the chart that hold bars and marks. `plots.js` has those with an axis of values.
//
// Every row has a `name` and a `height`, and these methods, in which y is from its top:
// - `draw` paints it, and `drawScale` what stands left of the plot, and gives that one's width;
// - `card` is about the row itself, and `at` gives the card for a point, if there is one;
// - `stops` has the sorted `times` of the things in it, and `cardOf` each, for the keyboard.

/** What the reader has singled out: search matches, the chosen task and the one pointed at. */
const spotlight = { matches: new Set(), task: null, windows: new Map(), hovered: null };

const INDENT = 14;
const NO_STOPS = { times: [] };

class Row {
  note = "";

  drawScale() {
    return 0;
  }

  drawLabel(pen, top) {
    const room = view.left - INDENT - 6 - this.drawScale(pen, top);
    write(pen, this.name, INDENT, top + 13, { room });
    const style = { colour: COLOUR.muted, size: 11, room };
    const notes = widthOf(pen, this.note, style) <= room ? [this.note] : this.note.split(", ");
    for (const [line, note] of notes.entries()) write(pen, note, INDENT, top + 29 + 14 * line, style);
  }

  card() {
    return { title: this.name, facts: this.note ? [["Has", this.note]] : [] };
  }
}

class Heading {
  height = 26;
  folded = false;

  constructor(name, rows) {
    Object.assign(this, { name, rows });
  }

  drawLabel(pen, top) {
    rule(pen, COLOUR.wash, 0, top, view.right, this.height);
    const [x, y] = [INDENT, top + this.height / 2];
    const arrow = this.folded ? [[x + 2, y - 4], [x + 7, y], [x + 2, y + 4]] : [[x, y - 3], [x + 8, y - 3], [x + 4, y + 2]];
    polygon(pen, COLOUR.muted, arrow);
    write(pen, this.name, x + 14, y, { weight: 600, room: view.right - x - 18 });
  }

  draw() {}

  card() {}

  at() {}

  stops() {
    return NO_STOPS;
  }
}

/** One resource's tasks. Plans that were not kept lie on lanes below those that ran. */
class ResourceRow extends Row {
  constructor(index, bars) {
    super();
    const resource = data.resources[index];
    Object.assign(this, { index, bars, resource, name: resource?.name ?? "No resource" });
    const isLeft = (bar) => bar.look === "left";
    const lanes = Math.max(1, deal(bars.filter(isLeft), deal(bars.filter((bar) => !isLeft(bar)), 0)));
    this.pitch = Math.min(clamp(Math.floor(240 / lanes), 3, 20), 600 / lanes);
    this.height = Math.ceil(lanes * this.pitch) + 6;
    this.closed = complement(openings(resource?.windows));
    this.outages = spans(resource?.outages ?? []);
    // A name written over an outage would seem to be the outage's.
    const outageEnds = this.outages.map(({ end }) => end);
    for (const bar of bars) bar.next = Math.min(bar.next ?? Infinity, this.outages[rank(outageEnds, bar.to)]?.start ?? Infinity);
    this.use = resource ? useOf(index) : null;
    this.addChangeovers();
  }

  /** Each slew and transition lies on the lane of the task that it leads up to, and names keep clear of it. */
  addChangeovers() {
    this.changeovers = this.bars.filter(({ look }) => look !== "left").flatMap(({ task, lane }) => {
      const own = task.changeovers.filter(({ resource }) => resource === this.index);
      // Where a task needs both, they share the lane's height.
      return own.map((it, place) => ({ ...it, start: it.end - it.length, lane, depth: (place + 0.5) / own.length }));
    }).sort((a, b) => a.end - b.end);
    const ends = this.changeovers.map(({ end }) => end);
    for (const bar of this.bars) {
      for (const { start, lane } of this.changeovers.slice(rank(ends, bar.to), rank(ends, bar.to) + 2)) {
        if (lane === bar.lane) bar.next = Math.min(bar.next, start);
      }
    }
  }

  /** Those that are in view, and wide enough to be told from their tasks. */
  shownChangeovers() {
    return this.changeovers.filter(({ start, end }) => view.shows(start, end) && view.x(end) - view.x(start) >= 5);
  }

  drawScale(pen, top) {
    if (this.use === null) return 0;
    const [text, style] = [this.use > 0 && this.use < 0.005 ? "<1%" : `${Math.round(100 * this.use)}%`, { size: 11, align: "right" }];
    write(pen, text, view.left - 6, top + 13, { ...style, colour: COLOUR.muted });
    return widthOf(pen, text, style) + 6;
  }

  draw(pen, top) {
    const bands = { closed: this.closed, outage: this.outages, window: spotlight.windows.get(this.index) ?? [] };
    for (const [look, list] of Object.entries(bands)) {
      for (const { start, end } of list.filter(({ start, end }) => view.shows(start, end))) {
        const [left, width] = view.extent(start, end);
        box(pen, LOOK[look], left, top, width, this.height - 1);
      }
    }
    const shown = this.bars.filter((bar) => view.shows(bar.from, bar.to));
    const height = Math.max(1, this.pitch - (this.pitch > 8 ? 2 : 1));
    const topOf = (bar) => top + 3 + bar.lane * this.pitch;
    for (const bar of shown) this.drawBar(pen, bar, topOf(bar), height);
    for (const it of this.shownChangeovers()) {
      const [[left, width], thickness] = [view.extent(it.start, it.end), Math.min(LOOK[it.kind].thickness, height)];
      // An arrow that ends out of view shows no head.
      box(pen, LOOK[it.kind], left, Math.round(topOf(it) + it.depth * height - thickness / 2), width + (it.end > view.end ? 8 : 0), thickness);
    }
    for (const bar of shown) this.markBar(pen, bar, topOf(bar), height);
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
      caption(pen, task.name, look, { left, width }, beside, middle + 0.5);
    }
  }

  /** Pins and outlines go over all the bars. What is singled out is ringed, and nothing fades. */
  markBar(pen, { task, run }, top, height) {
    const isChosen = task === spotlight.task || task === spotlight.hovered;
    if (!isChosen && !task.pin && !spotlight.matches.has(task)) return;
    const [left, width] = view.extent(run.start, run.end);
    if (isChosen || spotlight.matches.has(task)) {
      Object.assign(pen, { strokeStyle: isChosen ? COLOUR.ink : COLOUR.purple, lineWidth: 2 });
      pen.strokeRect(left - 2, top - 1, width + 3, height + 2);
      pen.lineWidth = 1;
    }
    if (keepsPin(task, run)) drawPin(pen, COLOUR.ink, view.x(run.start), top, height);
  }

  card() {
    const use = ["Use", `about ${rounded(100 * this.use, 3)}% of what was available by ${moment(executedUntil)}`];
    const never = this.resource?.windows?.length === 0 ? [["Windows", "none, so it is never available"]] : [];
    return { title: this.name, facts: this.resource ? [["Capacity", capacityText(this.index)], use, ...never] : [] };
  }

  /** The spans in which it is not available, with their cards. Outages come first. */
  gaps() {
    const gap = (look) => (it) => ({ ...it, card: () => ({ title: this.name, facts: [[look.name, span(it)]] }) });
    return [...this.outages.map(gap(LOOK.outage)), ...this.closed.map(gap(LOOK.closed))];
  }

  at(x, y, tolerance) {
    const [time, lane] = [view.time(x), Math.floor(clamp(y - 3, 0, this.height - 7) / this.pitch)];
    const distance = (bar) => Math.max(view.x(bar.from) - x, x - view.x(bar.to));
    const near = this.bars.filter((bar) => bar.lane === lane && distance(bar) <= tolerance);
    const offset = ({ depth }) => Math.abs(3 + (lane + depth) * this.pitch - y);
    const [changeover] = this.shownChangeovers().filter((it) => it.lane === lane && it.start <= time && time < it.end).sort((a, b) => offset(a) - offset(b));
    // A task that needs neither a state nor a position may run during one.
    if (changeover && (offset(changeover) <= 4 || !near.some((bar) => distance(bar) <= 0))) return changeoverCard(changeover);
    if (near.length) return taskCard(near.reduce((a, b) => (distance(b) < distance(a) ? b : a)).task);
    return this.gaps().find(({ start, end }) => start <= time && time < end)?.card();
  }

  stops() {
    // One stop serves a task that has both a bar and a dashed one.
    const present = new Set(this.bars.filter(({ look }) => look !== "left").map(({ task }) => task));
    const bars = this.bars.filter(({ task, look }) => look !== "left" || !present.has(task)).map(({ task, run }) => ({ start: run.start, task, card: () => taskCard(task) }));
    const changeovers = this.changeovers.map((it) => ({ start: it.start, card: () => changeoverCard(it) }));
    const all = [...bars, ...changeovers, ...this.gaps()].sort((a, b) => a.start - b.start);
    return { times: all.map(({ start }) => start), tasks: all.map(({ task }) => task), cardOf: (index) => all[index].card() };
  }
}

/** A mark for each of some `items`, which are in the order of their `time`. */
class MarkRow extends Row {
  height = 26;

  /** `drawMark` takes a pen, an item and a point, and `cardFor` some items. */
  constructor(name, items, drawMark, cardFor) {
    super();
    Object.assign(this, { name, items, drawMark, cardFor });
  }

  draw(pen, top) {
    const shown = this.items.filter(({ time }) => view.shows(time, time));
    for (const [x, item] of new Map(shown.map((item) => [Math.round(view.x(item.time)), item]))) this.drawMark(pen, item, x, top + 12);
  }

  at(x, y, tolerance) {
    const distance = ({ time }) => Math.abs(view.x(time) - x);
    const near = this.items.filter((item) => distance(item) <= tolerance + 1);
    return near.length ? this.cardFor(near, near.reduce((a, b) => (distance(b) < distance(a) ? b : a))) : undefined;
  }

  stops() {
    return { times: this.items.map(({ time }) => time), cardOf: (index) => this.cardFor([this.items[index]], this.items[index]) };
  }
}

function noticeRow(name, noun, { first }, colour, outline) {
  const LISTED = 8;
  const drawMark = (pen, _, x, y) => polygon(pen, COLOUR[colour], outline.map(([right, down]) => [x + right, y + down]));
  return new MarkRow(name, first, drawMark, (near) => {
    const facts = near.slice(0, LISTED).map((notice) => [moment(notice.time), noticeText(notice)]);
    if (near.length > LISTED) facts.push(["", `and ${count(near.length - LISTED)} more, which the table lists`]);
    return { title: plural(near.length, noun), facts };
  });
}

/** Every pin is marked here, so that one whose task is elsewhere, or nowhere, still shows. */
function pinRow() {
  const pins = data.tasks.filter(({ pin }) => pin).map((task) => ({ time: task.pin.start, task }));
  const drawMark = (pen, { task }, x, y) => {
    const isKept = keepsPin(task, task.actual);
    drawPin(pen, isKept ? COLOUR.ink : COLOUR.vermilion, x, y - 7, 16);
    if (!isKept) write(pen, "✕", x + 4, y + 3, { colour: COLOUR.vermilion, size: 11 });
  };
  return new MarkRow("Pins", pins.sort((a, b) => a.time - b.time), drawMark, (_, { task }) => taskCard(task));
}

const markRows = [
  noticeRow("Changes", "change", data.changes, "purple", [[0, -6], [5, 0], [0, 6], [-5, 0]]),
  noticeRow("Warnings", "warning", data.warnings, "vermilion", [[0, -6], [6, 6], [-6, 6]]),
  pinRow(),
].filter(({ items }) => items.length);

const resourceRows = barsByResource().map((bars, index) => new ResourceRow(index, bars));
const holdsNothing = (task) => !task.holds.length && (!task.options.length || task.options.some(({ holds }) => !holds.length));
if (!data.tasks.some(holdsNothing)) resourceRows.pop();

/** The first row that a task holds under an option, by default its first. One that the filter leaves is preferred. */
function rowFor(task, option) {
  const rows = [...marginsOf(task, option ?? 0).keys()].map((index) => resourceRows[index]);
  return rows.find((row) => !row.isHidden) ?? rows[0];
}
