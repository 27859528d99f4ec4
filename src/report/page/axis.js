// The time axis: seconds, a clock that counts from the epoch, or dates in UTC.

const AXIS_HEIGHT = isDated ? 42 : 30;
const MONTH = 30 * DAY;
/** The time from the epoch of the midnight before it. */
const MIDNIGHT = isDated ? -(((data.date[0] % DAY) + DAY) % DAY) - data.date[1] : 0;

const weekday = (date) => date.toUTCString().slice(0, 3);

function timeStep(least) {
  if (!onClock || least < 1) return roundStep(least);
  const sixtieths = [1, 2, 5, 10, 15, 30];
  const days = isDated ? [DAY, 2 * DAY, 7 * DAY, 14 * DAY, ...[1, 2, 3, 6].map((n) => n * MONTH)] : [];
  const steps = [...sixtieths, ...sixtieths.map((n) => n * MINUTE), ...[1, 2, 3, 6, 12].map((n) => n * HOUR), ...days];
  const unit = isDated ? 12 * MONTH : DAY;
  return steps.find((step) => step >= least) ?? unit * roundStep(Math.max(1, least / unit));
}

/** The round times in view. With dates they are round on the calendar, wherever the epoch falls. */
function timeTicks(step) {
  if (!isDated || step < MONTH) return ticks(view.start - MIDNIGHT, view.end - MIDNIGHT, step).map((time) => time + MIDNIGHT);
  const monthOf = (time) => {
    const date = new Date(1000 * (data.date[0] + time));
    return 12 * date.getUTCFullYear() + date.getUTCMonth();
  };
  const firstOf = (month) => new Date(0).setUTCFullYear(0, month) / 1000 - data.date[0] - data.date[1];
  return ticks(monthOf(view.start), monthOf(view.end), step / MONTH).map(firstOf).filter((time) => time >= view.start);
}

function tickLabel(time, step) {
  if (!onClock) return number(time);
  if (isDated && !isOnCalendar(time)) return "";
  if (isDated && step >= DAY) {
    const { date, day } = calendar(time);
    return step < MONTH ? `${weekday(date)} ${date.getUTCDate()}` : day.slice(0, 7);
  }
  const text = isDated ? calendar(time).time : elapsed(time);
  return step < MINUTE ? text : text.replace(/:00$/, "");
}

/**
 * The ticks for the view, as close together as their labels allow. With dates they are grouped by a
 * `period`, a day or a month, which begins at each of the `boundaries`.
 */
function timeAxis() {
  const stepFor = (pixels) => timeStep(view.time(view.left + pixels) - view.start);
  const fits = (step) => {
    const longest = Math.max(...timeTicks(step).map((time) => tickLabel(time, step).length));
    return view.x(view.start + step) - view.left > 6.2 * longest + 14;
  };
  const step = [48, 70, 100].map(stepFor).find(fits) ?? stepFor(140);
  const period = isDated && step < MONTH ? (step < DAY ? DAY : MONTH) : null;
  return { step, times: timeTicks(step), period, boundaries: period ? timeTicks(period) : [] };
}

function axisTitle({ step }) {
  return `Time (${isDated ? "UTC" : onClock ? (step < MINUTE ? "h:m:s" : "h:m") : "s"})`;
}

/** The ways to name the period that a time is in, from the longest to the shortest. */
function namesOf(period, time) {
  const { date, day } = calendar(time);
  if (period === MONTH) return [date.toLocaleString("en-US", { month: "long", year: "numeric", timeZone: "UTC" }), day.slice(0, 7)];
  const ordinal = 1 + Math.floor((date - new Date(0).setUTCFullYear(date.getUTCFullYear())) / (1000 * DAY));
  return [`${weekday(date)} ${day} · day ${String(ordinal).padStart(3, "0")}`, `${weekday(date)} ${day}`, day];
}

/** Names each period in view, above its ticks. Room is judged by length, so that days look alike. */
function drawPeriods(pen, period, boundaries) {
  const starts = [view.start, ...boundaries];
  for (const [index, start] of starts.entries()) {
    if (!isOnCalendar(start)) continue;
    const room = view.x(starts[index + 1] ?? view.end) - view.x(start) - 8;
    const text = namesOf(period, start).find(({ length }) => 7 * length <= room);
    if (index > 0) rule(pen, COLOUR.edge, view.x(start), 3, 1, 16);
    if (text) write(pen, text, view.x(start) + 5, 11, { size: 11, weight: 600 });
  }
}

function drawAxis(pen, { step, times, period, boundaries }) {
  rule(pen, COLOUR.paper, 0, 0, view.right, AXIS_HEIGHT);
  rule(pen, COLOUR.edge, 0, AXIS_HEIGHT - 1, view.right, 1);
  if (period) drawPeriods(pen, period, boundaries);
  for (const time of times) {
    const [x, text, style] = [view.x(time), tickLabel(time, step), { size: 11, align: "center" }];
    rule(pen, COLOUR.edge, x, AXIS_HEIGHT - 6, 1, 5);
    const half = widthOf(pen, text, style) / 2;
    if (x + half < view.right && x - half > view.left - 24) write(pen, text, x, AXIS_HEIGHT - 15, style);
  }
  if (isUnfinished && view.shows(data.now, data.now)) {
    const x = Math.round(view.x(data.now)) + 0.5;
    polygon(pen, COLOUR.ink, [[x - 5, AXIS_HEIGHT - 8], [x + 5, AXIS_HEIGHT - 8], [x, AXIS_HEIGHT]]);
  }
}

/** Draws rows through `drawRows`, over the grid and under the lines of the present and the horizon. */
function drawOnGrid(pen, { times, boundaries }, height, drawRows) {
  pen.save();
  pen.beginPath();
  pen.rect(view.left, 0, view.right - view.left, height);
  pen.clip();
  const showsHorizon = data.horizon !== null && data.horizon < view.end;
  if (showsHorizon) {
    const [left, width] = view.extent(data.horizon, Infinity);
    rule(pen, LOOK.beyond.fill, left, 0, width, height);
  }
  for (const time of times) rule(pen, COLOUR.grid, view.x(time), 0, 1, height);
  for (const time of boundaries) rule(pen, COLOUR.rule, view.x(time), 0, 1, height);
  drawRows();
  if (showsHorizon) rule(pen, LOOK.beyond.edge, view.extent(data.horizon, Infinity)[0], 0, 1, height);
  if (isUnfinished) rule(pen, COLOUR.ink, view.x(data.now), 0, 1, height);
  pen.restore();
  rule(pen, COLOUR.rule, view.left - 1, 0, 1, height);
}
