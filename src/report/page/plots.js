// The rows of the chart that have an axis of values: loads, levels, observations and states.

/** Planned loads and levels are drawn only if they can differ from the executed ones. */
const showsPlan = isUnfinished || data.tasks.some(hasDeparted);

/** Arithmetic is on halves, so that no range overflows. */
class ValueRow extends Row {
  constructor(name, note, height, low, high) {
    super();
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

  scaleWidth(pen) {
    return Math.max(0, ...this.ticks().map((tick) => widthOf(pen, number(tick), { size: 11 }))) + 6;
  }

  drawScale(pen, top) {
    for (const tick of this.ticks()) write(pen, number(tick), view.left - 6, this.y(top)(tick), { colour: COLOUR.muted, size: 11, align: "right" });
    return this.scaleWidth(pen);
  }

  /** Where the scale leaves the name too little room, as on a phone, that goes over the plot. */
  drawLabel(pen, top) {
    const needed = widthOf(pen, this.name, {});
    if (view.left - INDENT - 6 - this.scaleWidth(pen) >= Math.min(needed, 100)) return super.drawLabel(pen, top);
    this.drawScale(pen, top);
    const room = Math.min(needed, view.right - view.left - 12);
    rule(pen, `${COLOUR.paper}cc`, view.left + 1, top + 1, room + 8, 15);
    return write(pen, this.name, view.left + 5, top + 9, { room });
  }

  draw(pen, top) {
    const y = this.y(top);
    for (const tick of this.ticks()) rule(pen, COLOUR.grid, view.left, y(tick), view.right - view.left, 1);
    pen.lineJoin = "round";
    this.drawValues(pen, y);
    pen.lineWidth = 1;
  }
}

/** A load or a store's level: filled as executed, a bare line as now planned, and dashed as first planned. */
class LevelRow extends ValueRow {
  constructor({ name, capacity }, asPlanned, asExecuted) {
    const low = asExecuted.values.reduce((a, b) => Math.min(a, b), 0);
    const high = asExecuted.values.reduce((a, b) => Math.max(a, b), capacity);
    super(name, `capacity ${number(capacity)}`, 72, low, high);
    Object.assign(this, { capacity, asPlanned, asExecuted });
  }

  drawValues(pen, y) {
    const stroke = (curve, until, strokeStyle, lineWidth, dash = []) => {
      pen.beginPath();
      plot(pen, curve, y, { stepped: true, until });
      Object.assign(pen, { strokeStyle, lineWidth }).setLineDash(dash);
      pen.stroke();
    };
    rule(pen, COLOUR.edge, view.left, y(this.capacity), view.right - view.left, 1);
    if (showsPlan) stroke(this.asPlanned, whole.end, COLOUR.muted, 1, [3, 2]);
    if (isUnfinished) stroke(this.asExecuted, whole.end, COLOUR.blue, 1);
    const until = isUnfinished ? data.now : whole.end;
    stroke(this.asExecuted, until, COLOUR.blue, 1.5);
    const [left, width] = view.extent(whole.start, until);
    pen.lineTo(left + width, y(0));
    pen.lineTo(left, y(0));
    pen.fillStyle = `${COLOUR.blue}29`;
    pen.fill();
  }

  card() {
    return { title: this.name, facts: [["Capacity", number(this.capacity)]] };
  }

  cardAt(time) {
    const level = ({ times, values }) => `${number(values[Math.max(0, rank(times, time) - 1)])} of ${number(this.capacity)}`;
    const actual = isUnfinished && time > data.now ? "Now planned" : "Executed";
    return { title: this.name, facts: [["Time", moment(time)], ["Planned", level(this.asPlanned)], [actual, level(this.asExecuted)]] };
  }

  at(x) {
    return this.cardAt(Math.max(whole.start, view.roundTime(x)));
  }

  stops() {
    const times = [...new Set([...this.asPlanned.times, ...this.asExecuted.times])].sort((a, b) => a - b);
    return { times, cardOf: (index) => this.cardAt(times[index]) };
  }
}

/** One label's observations, joined by lines, or its states, as steps. */
class SeriesRow extends ValueRow {
  constructor(series) {
    const note = plural(series.count, "value") + (series.bands.length ? ", thinned" : "");
    super(series.name, note, series.is_state ? 56 : 104, series.minimum, series.maximum);
    const { times, values } = series;
    this.series = series;
    /** The last state holds until then. */
    this.until = Math.max(data.now, times.at(-1));
    /** The stretches that were thinned. All that is known within one is the range of its values. */
    this.bands = series.bands.map(([first, last, count]) => {
      const kept = values.slice(first, last + 1);
      return { start: times[first], end: times[last], low: Math.min(...kept), high: Math.max(...kept), count };
    });
    this.bandStarts = this.bands.map(({ start }) => start);
  }

  drawValues(pen, y) {
    const { times, values, is_state } = this.series;
    const colour = is_state ? COLOUR.purple : COLOUR.green;
    const [first, end] = [Math.max(0, rank(times, view.start) - 1), rank(times, view.end)];
    const pixelsEach = (view.right - view.left) / (end - first);
    pen.beginPath();
    plot(pen, this.series, y, { stepped: is_state, until: this.until });
    // Browsers stroke hairlines far faster, and dense data needs no more.
    Object.assign(pen, { strokeStyle: colour, lineWidth: pixelsEach < 0.25 ? 1 : 1.5 });
    pen.stroke();
    // A band covers the lines between its kept values, which would show slopes that never were.
    for (const band of this.bands.slice(Math.max(0, rank(this.bandStarts, view.start) - 1), rank(this.bandStarts, view.end))) {
      if (view.x(band.end) - view.x(band.start) < 2) continue;
      const [left, width] = view.extent(band.start, band.end);
      if (band.low < band.high) rule(pen, LOOK.band.fill, left - 1, y(band.high) - 1, width + 2, Math.ceil(y(band.low) - y(band.high)) + 3);
    }
    pen.fillStyle = colour;
    for (let index = first; index < end && pixelsEach > 12; index++) {
      pen.beginPath();
      pen.arc(view.x(times[index]), y(values[index]), 2.2, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** What is known of the thinned stretch at a time, as no facts or one. */
  bandFacts(time) {
    const band = this.bands[rank(this.bandStarts, time) - 1];
    if (!band || time > band.end) return [];
    return [["Thinned", `${count(band.count)} values from ${number(band.low)} to ${number(band.high)}\nin ${span(band)}`]];
  }

  cardOf(index) {
    const [time, value] = [this.series.times[index], this.series.values[index]];
    const facts = [["Time", moment(time)], ["Value", number(value)], ...this.bandFacts(time)];
    return { title: this.name, facts, point: [view.x(time), this.y(0)(value)] };
  }

  /** The state that holds at a point's time. */
  stateAt(x) {
    const [{ times, values }, time] = [this.series, view.roundTime(x)];
    const [index, thinned] = [rank(times, time) - 1, this.bandFacts(time)];
    if (index < 0 || view.x(this.until) < x - 3) return undefined;
    if (thinned.length) return { title: this.name, facts: [["Time", moment(time)], ...thinned] };
    const facts = [["Time", moment(time)], ["Value", number(values[index])], ["Recorded", moment(times[index])]];
    return { title: this.name, facts, point: [x, this.y(0)(values[index])] };
  }

  /** Of the observations in the pixels under the pointer, the nearest, so that a peak can be picked. */
  at(x, y) {
    const { times, values, is_state } = this.series;
    if (is_state) return this.stateAt(x);
    const first = Math.max(0, rank(times, view.time(x - 3)) - 1);
    const last = Math.min(times.length - 1, rank(times, view.time(x + 3)));
    const height = this.y(0);
    const distance = (index) => Math.hypot(3 * (view.x(times[index]) - x), height(values[index]) - y);
    let nearest = first;
    for (let index = first; index <= last; index++) if (distance(index) < distance(nearest)) nearest = index;
    return this.cardOf(nearest);
  }

  stops() {
    return { times: this.series.times, cardOf: (index) => this.cardOf(index) };
  }
}

function makeHeadings() {
  // Where every task takes all of a resource, its load says no more than its bars do.
  const isShared = ({ capacity }, index) =>
    [planned, executed].some(({ loads }) => loads[index].values.some((load) => load !== 0 && load !== capacity));
  const loads = data.resources.flatMap((resource, index) =>
    isShared(resource, index) ? [new LevelRow(resource, planned.loads[index], executed.loads[index])] : []);
  const stores = data.stores.map((store, index) => new LevelRow(store, planned.levels[index], executed.levels[index]));
  const series = (states) => data.series.filter(({ is_state }) => is_state === states).map((each) => new SeriesRow(each));
  const key = showsPlan ? " (dashed: as planned)" : "";
  return [
    new Heading("Tasks by resource, and its use", resourceRows),
    new Heading(`Load of shared resources${key}`, loads),
    new Heading(`Store levels${key}`, stores),
    new Heading("Observations", series(false)),
    new Heading("States", series(true)),
  ].filter(({ rows }) => rows.length);
}

const headings = makeHeadings();
const namedRows = headings.flatMap(({ rows }) => rows);
