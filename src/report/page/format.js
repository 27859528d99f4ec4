// Numbers, times and elements as the reader sees them. Users' text only ever becomes text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const notices = [...data.changes.first, ...data.warnings.first].sort((a, b) => a.time - b.time);

/** The stretch of time in which anything happened or is planned, setup and teardown included. */
const whole = { start: 0, end: data.now };
{
  const cover = (start, end) => Object.assign(whole, { start: Math.min(whole.start, start), end: Math.max(whole.end, end) });
  for (const task of data.tasks) {
    for (const run of [task.planned, task.actual].filter(Boolean)) {
      cover(run.start, run.end);
      for (const { teardown } of holdsOf(task, run.option)) cover(0, run.end + teardown);
    }
  }
  for (const { times } of data.series) cover(times[0], times.at(-1));
  for (const { time } of notices) cover(time, time);
  if (whole.end === whole.start) whole.end += 1;
}

function holdsOf(task, option) {
  return [...task.holds, ...(task.options[option]?.holds ?? [])];
}

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;

/** Short runs read best in seconds, and so do ones too long for days. The rest use a clock. */
const onClock = whole.end - whole.start >= 10 * MINUTE && whole.end - whole.start < 1e4 * DAY;

/** A time from which a large epoch was taken has only so many decimals that mean anything. */
const KNOWN_PLACES = Math.max(0, Math.min(100, 15 - Math.floor(Math.log10(data.epoch))));

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const count = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function number(value, digits = 6) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const plain = size === 0 || (size >= 1e-4 && size < 10 ** Math.max(digits, 7));
  return (plain ? String(rounded) : rounded.toExponential()).replace(/^-/, "−");
}

/** A time from the epoch. `step` is the finest unit that has to show. */
function clock(time, step = 1e-3) {
  if (!onClock) return number(Number(time.toFixed(KNOWN_PLACES)), 12);
  const places = clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 6);
  const size = Number(Math.abs(time).toFixed(places));
  const two = (n) => String(Math.floor(n)).padStart(2, "0");
  const days = size >= DAY ? `${Math.floor(size / DAY)}d ` : "";
  const fraction = (size % 1).toFixed(places).slice(1).replace(/\.?0*$/, "");
  const seconds = step < MINUTE ? `:${two(size % MINUTE)}${fraction}` : "";
  const sign = time < 0 && size > 0 ? "−" : "";
  return `${sign}${days}${two((size % DAY) / HOUR)}:${two((size % HOUR) / MINUTE)}${seconds}`;
}

const moment = (time) => (onClock ? clock(time) : `${clock(time)} s`);

function duration(seconds) {
  const units = [[HOUR, "h"], [MINUTE, "min"]];
  const [size, unit] = units.find(([size]) => onClock && seconds >= size) ?? [1, "s"];
  return `${number(seconds / size, size > 1 ? 4 : 6)} ${unit}`;
}

const span = ({ start, end }) => `${moment(start)} to ${moment(end)}`;

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

function timeStep(least) {
  if (!onClock || least < 1) return roundStep(least);
  const sixtieths = [1, 2, 5, 10, 15, 30];
  const hours = [1, 2, 3, 6, 12].map((n) => n * HOUR);
  const steps = [...sixtieths, ...sixtieths.map((n) => n * MINUTE), ...hours];
  return steps.find((step) => step >= least) ?? DAY * roundStep(Math.max(1, least / DAY));
}

/** The multiples of `step` from `low` to `high`. */
function ticks(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const length = clamp(Math.floor(high / step + 1e-9) - first + 1, 0, 100) || 0;
  return Array.from({ length }, (_, index) => (first + index) * step);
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
