// What follows from the run's data: bars on lanes, resources' use and tasks' windows.

const ALWAYS = [{ start: 0, end: Infinity }];

const spans = (pairs) => pairs.map(([start, end]) => ({ start, end: end ?? Infinity }));
/** No list of windows allows every time, and an empty one allows none. */
const openings = (pairs) => (pairs ? spans(pairs) : ALWAYS);

/** What two sorted lists of spans have in common. */
function intersect(these, those) {
  const common = [];
  for (let [i, j] = [0, 0]; i < these.length && j < those.length; ) {
    const start = Math.max(these[i].start, those[j].start);
    const end = Math.min(these[i].end, those[j].end);
    if (start < end) common.push({ start, end });
    if (these[i].end < those[j].end) i++;
    else j++;
  }
  return common;
}

/** The time from 0 on that sorted spans leave out. */
function complement(list) {
  const starts = [0, ...list.map(({ end }) => end)];
  const gaps = starts.map((start, index) => ({ start, end: list[index]?.start ?? Infinity }));
  return gaps.filter(({ start, end }) => start < end);
}

/** The indices of a task's options, or null alone if it has none. */
const optionsOf = (task) => (task.options.length ? [...task.options.keys()] : [null]);

/** When a task may run, and under which `option`, in the order of time. */
function windowsOf(task) {
  if (task.needs_option && !task.options.length) return [];
  const allowed = (option) => intersect(openings(task.windows), openings(task.options[option]?.windows)).map((it) => ({ ...it, option }));
  return optionsOf(task).flatMap(allowed).sort((a, b) => a.start - b.start);
}

/** The same by resource. Tasks that hold none are under `data.resources.length`. */
function windowsByResource(task) {
  const windows = new Map();
  for (const window of windowsOf(task)) {
    for (const resource of marginsOf(task, window.option).keys()) {
      if (!windows.has(resource)) windows.set(resource, []);
      windows.get(resource).push(window);
    }
  }
  return windows;
}

/** The longest setup and teardown on each resource that a task holds. */
function marginsOf(task, option) {
  const margins = new Map();
  for (const hold of holdsOf(task, option)) {
    const { setup, teardown } = margins.get(hold.resource) ?? hold;
    margins.set(hold.resource, {
      setup: Math.max(setup, hold.setup),
      teardown: Math.max(teardown, hold.teardown),
    });
  }
  return margins.size ? margins : margins.set(data.resources.length, { setup: 0, teardown: 0 });
}

const isUnfinished = data.tasks.some(({ fate }) => fate === "waiting" || fate === "running");
/** How far the executed loads and levels are known. Teardowns outlast the last event. */
const executedUntil = isUnfinished ? data.now : active.end;

/** Whether a task runs, or ran, other than as it was first planned. */
const hasDeparted = ({ planned, actual, fate }) =>
  fate === "failed" || ["start", "end", "option"].some((key) => planned?.[key] !== actual?.[key]);

/** Whether a run is where a task's pin asks. */
const keepsPin = ({ pin }, run) => Boolean(pin && run) && ["start", "end", "option"].every((key) => (pin[key] ?? run[key]) === run[key]);

/** Every task as bars, by resource. Its first plan has a bar of its own only if it was left. */
function barsByResource() {
  const bars = Array.from({ length: data.resources.length + 1 }, () => []);
  const add = (task, run, look) => {
    for (const [resource, { setup, teardown }] of marginsOf(task, run.option)) {
      bars[resource].push({ task, run, look, from: run.start - setup, to: run.end + teardown });
    }
  };
  for (const task of data.tasks) {
    if (task.actual) add(task, task.actual, task.fate);
    if (task.planned && hasDeparted(task)) add(task, task.planned, "left");
  }
  return bars;
}

/**
 * Gives each bar the first lane, from `first` on, where it fits, and says when that lane is
 * `next` taken. Returns the lane after the last.
 */
function deal(bars, first) {
  const [ends, lasts] = [[], []];
  // Times reach here as sums of rounded numbers: bars that touch may overlap by a hair.
  const hair = (whole.end - whole.start) * 1e-9 + Math.abs(data.epoch) * 1e-15;
  for (const bar of bars.sort((a, b) => a.from - b.from || a.to - b.to)) {
    const free = ends.findIndex((end) => end <= bar.from + hair);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = bar.to > bar.from ? bar.to : bar.to + 2 * hair;
    bar.lane = first + lane;
    if (lasts[lane]) lasts[lane].next = bar.from;
    lasts[lane] = bar;
  }
  return first + ends.length;
}

// An overrun follows from a change, and does not say why the task left its plan.
for (const notice of notices) {
  if (notice.task !== null && notice.parts[0] !== " overruns ") data.tasks[notice.task].lastNotice = notice;
}

/** How far the chart can go: to every window, outage and pin, and to the horizon. */
const reachable = { ...whole };
cover(reachable, data.horizon);
for (const owner of [...data.resources, ...data.tasks, ...data.tasks.flatMap(({ options }) => options)]) {
  for (const [start, end] of [...(owner.windows ?? []), ...(owner.outages ?? [])]) cover(reachable, end ?? start + (owner.duration ?? 0));
  if (owner.pin) cover(reachable, owner.pin.end ?? owner.pin.start + owner.duration);
}
for (const { times } of data.usage.levels) cover(reachable, times.at(-1));

// Each task gets the spacings that name it, and the slews and transitions that lead up to it.
for (const task of data.tasks) Object.assign(task, { spacings: [], changeovers: [] });
for (const spacing of data.spacings) for (const index of [spacing.before, spacing.after]) data.tasks[index].spacings.push(spacing);
for (const changeover of data.changeovers) data.tasks[changeover.task].changeovers.push(changeover);

/** By resource, how many coordinates its positions need. */
const dimensions = data.resources.map(() => 1);
for (const { resource, start, end } of data.tasks.flatMap(({ positions }) => positions)) {
  for (const position of [start, end]) dimensions[resource] = Math.max(dimensions[resource], 1 + position.findLastIndex(Boolean));
}
