// The rows of the chart that have an axis of values: loads, levels, observations and states.

/** Planned loads and levels are drawn only if they can differ from the executed ones. */
const showsPlan = isUnfinished || data.tasks.some(hasDeparted) || data.planned_usage !== null;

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
class UsageRow extends ValueRow {
  /** The filling stands on `base`. `capacity` is a curve too, and the scale takes in any `measured` series. */
  constructor(name, note, base, capacity, asPlanned, asExecuted, measured) {
    const all = [base, ...[capacity, asPlanned, asExecuted, measured].filter(Boolean).flatMap(rangeOf)];
    super(name, note + (asExecuted.is_thinned ? ", thinned" : ""), measured ? 168 : asExecuted.is_sloped ? 104 : 72, Math.min(...all), Math.max(...all));
    Object.assign(this, { base, capacity, asPlanned, asExecuted });
  }

  drawValues(pen, y) {
    const stroke = (curve, until, strokeStyle, lineWidth, dash = []) => {
      pen.beginPath();
      trace(pen, curve, y, until);
      Object.assign(pen, { strokeStyle, lineWidth }).setLineDash(dash);
      pen.stroke();
    };
    const varies = this.capacity.values.length > 1;
    if (varies) stroke(this.capacity, Infinity, LOOK.capacity.fill, 1);
    else rule(pen, COLOUR.edge, view.left, y(this.capacity.values[0]), view.right - view.left, 1);
    const end = this.asExecuted.is_sloped ? Math.max(whole.end, this.asExecuted.times.at(-1)) : whole.end;
    if (showsPlan) stroke(this.asPlanned, end, COLOUR.muted, 1, [3, 2]);
    if (isUnfinished) stroke(this.asExecuted, end, COLOUR.blue, 1);
    const until = isUnfinished ? data.now : end;
    stroke(this.asExecuted, until, COLOUR.blue, 1.5);
    const [left, width] = view.extent(whole.start, until);
    pen.lineTo(left + width, y(this.base));
    pen.lineTo(left, y(this.base));
    pen.fillStyle = `${COLOUR.blue}29`;
    pen.fill();
  }

  cardAt(time) {
    const amount = (curve) => (curve.is_sloped ? rounded(valueAt(curve, time), 9) : number(valueAt(curve, time)));
    const level = (curve) => `${amount(curve)} of ${amount(this.capacity)}`;
    const actual = isUnfinished && time > data.now ? "Now planned" : "Executed";
    return { title: this.name, facts: [["Time", moment(time)], ["Planned", level(this.asPlanned)], [actual, level(this.asExecuted)]] };
  }

  at(x) {
    return this.cardAt(Math.max(whole.start, view.roundTime(x)));
  }

  stops() {
    const times = timesOf(this.capacity, this.asPlanned, this.asExecuted);
    return { times, cardOf: (index) => this.cardAt(times[index]) };
  }
}

class LoadRow extends UsageRow {
  constructor({ name }, index) {
    super(name, `capacity ${capacityText(index)}`, 0, executed.capacities[index], planned.loads[index], executed.loads[index]);
    this.index = index;
  }

  card() {
    return { title: this.name, facts: [["Capacity", capacityText(this.index)]] };
  }
}

/** A store's level over its floor, with what the host measured and the stretches out of range. */
class StoreRow extends UsageRow {
  /** Measurements that are closer than this many pixels would hide the line, so only some are drawn. */
  static SPACING = 9;

  constructor(store, index) {
    const { name, floor, capacity } = store;
    const note = (floor ? `floor ${number(floor)}, ` : "") + `capacity ${number(capacity)}`;
    const series = data.series.find((it) => it.store === index);
    super(name, note, floor, { times: [whole.start], values: [capacity] }, planned.levels[index], executed.levels[index], series);
    Object.assign(this, { store, series, measured: series ?? { times: [], values: [] } });
    this.excursions = excursions.filter((it) => it.store === store);
  }

  draw(pen, top) {
    for (const { start, end } of this.excursions.filter(({ start, end }) => view.shows(start, end))) {
      const [left, width] = view.extent(start, end);
      box(pen, LOOK.excursion, left, top, width, this.height - 1);
      rule(pen, COLOUR.vermilion, left, top + this.height - 4, Math.max(2, width), 3);
    }
    super.draw(pen, top);
  }

  drawValues(pen, y) {
    const { floor } = this.store;
    if (floor) rule(pen, LOOK.floor.fill, view.left, y(floor), view.right - view.left, 1);
    super.drawValues(pen, y);
    const { times, values } = this.measured;
    for (let index = rank(times, view.time(view.left - 3)); times[index] <= view.end; ) {
      const x = view.x(times[index]);
      drawMeasurement(pen, x, y(values[index]));
      index = Math.max(index + 1, rank(times, view.time(x + StoreRow.SPACING)));
    }
  }

  card() {
    const { capacity, floor, clamp } = this.store;
    const stops = clamp && (clamp === "top" ? "at its capacity: any more is lost" : "at its floor: it drains no further");
    const facts = [["Capacity", number(capacity)], ["Floor", floor && number(floor)], ["Stops", stops], ["Measured", this.measured.count && plural(this.measured.count, "time")]];
    return { title: this.name, facts: facts.filter(([, text]) => text) };
  }

  cardAt(time) {
    const card = super.cardAt(time);
    const last = rank(this.measured.times, time) - 1;
    if (last >= 0) card.facts.push(["Measured", `${number(this.measured.values[last])} at ${moment(this.measured.times[last])}`]);
    if (this.asExecuted.is_thinned || this.measured.bands?.length) card.facts.push(["Thinned", "only peaks and some other values are kept"]);
    const excursion = this.excursions.find(({ start, end }) => start <= time && time < end);
    if (excursion) card.facts.push([LOOK.excursion.name, `${span(excursion)}\n${excursionText(excursion)}`]);
    return card;
  }

  /** A measurement within a few pixels draws the pointer to it. */
  at(x) {
    const { times, values } = this.measured;
    const distance = (index) => (index in times ? Math.abs(view.x(times[index]) - x) : Infinity);
    const after = rank(times, view.time(x));
    const nearest = distance(after - 1) <= distance(after) ? after - 1 : after;
    if (distance(nearest) > 4) return super.at(x);
    return { ...this.cardAt(times[nearest]), point: [view.x(times[nearest]), this.y(0)(values[nearest])] };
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
  const isShared = ({ capacity }, index) => executed.capacities[index].values.length > 1 ||
    [planned, executed].some(({ loads }) => loads[index].values.some((load) => load !== 0 && load !== capacity));
  const loads = data.resources.flatMap((resource, index) => (isShared(resource, index) ? [new LoadRow(resource, index)] : []));
  const stores = data.stores.map((store, index) => new StoreRow(store, index));
  const series = (states) => data.series.filter(({ is_state, store }) => is_state === states && store === null).map((each) => new SeriesRow(each));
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
