// Numbers, times and elements as the reader sees them. Users' text only ever becomes text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const notices = [...data.changes.first, ...data.warnings.first].sort((a, b) => a.time - b.time);

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const count = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Widens a span to take in a time, if that is finite. */
function cover(span, time) {
  if (Number.isFinite(time)) Object.assign(span, { start: Math.min(span.start, time), end: Math.max(span.end, time) });
}

/** A task's own holds, changes or flows, and then those of an option. */
const under = (task, option, key) => [...task[key], ...(task.options[option]?.[key] ?? [])];
const holdsOf = (task, option) => under(task, option, "holds");

/** The stretch of time in which anything happened or is planned, setup and teardown included. */
const active = { start: 0, end: data.now };
for (const task of data.tasks) {
  for (const run of [task.planned, task.actual].filter(Boolean)) {
    for (const { teardown } of [{ teardown: 0 }, ...holdsOf(task, run.option)]) cover(active, run.end + teardown);
  }
}
for (const { times } of data.series) for (const time of [times[0], times.at(-1)]) cover(active, time);
for (const { time } of notices) cover(active, time);

/** What the chart opens on. It takes in the horizon, unless that would dwarf the run. */
const whole = { ...active };
if (data.horizon <= 2 * active.end || active.end === 0) cover(whole, data.horizon);
for (const { start, end } of data.excursions.first) cover(whole, end ?? start + (start - whole.start) / 20);
if (whole.end === whole.start) whole.end += 1;

/** The calendar is left at the end of the year 9999. */
const isOnCalendar = (time) => data.date !== null && data.date[0] + time < 253402300800 && data.date[0] + time >= -62167219200;
const isDated = isOnCalendar(whole.start) && isOnCalendar(whole.end);

/** Without dates, short runs read best in seconds, and so do ones too long for days. */
const onClock = isDated || (whole.end - whole.start >= 10 * MINUTE && whole.end - whole.start < 1e4 * DAY);

/** A number in the fewest digits that give it exactly. */
function number(value) {
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-6 && size < 1e16);
  return (plain ? String(value) : value.toExponential()).replace(/^-/, "−");
}

/** For what is worked out, such as a mean, and has no exact form. */
function rounded(value, digits) {
  const near = Number(value.toPrecision(clamp(digits, 1, 17)));
  return number(Number.isFinite(near) ? near : value);
}

/** The decimals that a sum or a difference of numbers of this size can have without noise. */
const placesOf = (size) => clamp(14 - Math.floor(Math.log10(Math.abs(size) || 1)), 0, 100);

/** Seconds, rounded down to whole ones, and the rest as text, such as ".25" or "". */
function splitSeconds(seconds) {
  const [whole, digits = ""] = Math.abs(seconds).toFixed(Math.min(9, placesOf(seconds))).split(".");
  const isBorrowed = seconds < 0 && Number(digits) > 0;
  const rest = isBorrowed ? (1 - Number(`0.${digits}`)).toFixed(digits.length).slice(1) : `.${digits}`;
  return [Math.sign(seconds) * Number(whole) - isBorrowed, rest.replace(/\.?0*$/, "")];
}

/** A time from the epoch in UTC: its `day` as "2027-03-01", and its `time` of day. */
function calendar(time) {
  const [seconds, fraction] = splitSeconds(time + data.date[1]);
  const date = new Date(1000 * (data.date[0] + seconds));
  const [day, rest] = date.toISOString().split("T");
  return { date, day, time: rest.slice(0, 8) + fraction };
}

/** A time from the epoch as days, hours, minutes and seconds. */
function elapsed(time) {
  const [size, fraction] = splitSeconds(Math.abs(time));
  const days = size >= DAY ? `${Math.floor(size / DAY)}d ` : "";
  return `${time < 0 ? "−" : ""}${days}${new Date(1000 * (size % DAY)).toISOString().slice(11, 19)}${fraction}`;
}

/** A time from the epoch, in full. */
function moment(time) {
  if (!isDated || !isOnCalendar(time)) return onClock && !isDated ? elapsed(time) : `${number(time)} s`;
  const parts = calendar(time);
  return `${parts.day} ${parts.time}`;
}

/** A span that ends on the date on which it starts gives that date once. */
function span({ start, end }) {
  if (end === Infinity) return `${moment(start)} on`;
  const [from, to] = [moment(start), moment(end)];
  const isOneDay = isDated && isOnCalendar(start) && from.slice(0, 11) === to.slice(0, 11);
  return `${from} to ${isOneDay ? to.slice(11) : to}`;
}

/** A length of time, in full: "23 h 59 min 59 s". */
function duration(seconds) {
  if (!onClock || seconds < MINUTE || seconds >= 1e15) return `${number(seconds)} s`;
  const [size, fraction] = splitSeconds(seconds);
  const parts = [[count(Math.floor(size / HOUR)), "h"], [Math.floor((size % HOUR) / MINUTE), "min"], [(size % MINUTE) + fraction, "s"]];
  return parts.filter(([amount]) => String(amount) !== "0").map((part) => part.join(" ")).join(" ");
}

const lengthOf = ({ start, end }) => Number((end - start).toFixed(placesOf(end)));

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/** The multiple of `step` that is nearest to `value`, without the noise of multiplying. */
function roundTo(value, step) {
  return Number((Math.round(value / step) * step).toFixed(clamp(Math.ceil(-Math.log10(step)) + 1, 0, 100)));
}

/** The multiples of `step` from `low` to `high`. */
function ticks(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const length = clamp(Math.floor(high / step + 1e-9) - first + 1, 0, 100) || 0;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
}

/** How many of the sorted `times` are at or before `time`. */
function rank(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
