// What follows from the run's data: bars on lanes, resources' use and tasks' windows.

const ALWAYS = [{ start: 0, end: Infinity }];

const spans = (pairs) => pairs.map(([start, end]) => ({ start, end: end ?? Infinity }));
const openings = (pairs) => (pairs.length ? spans(pairs) : ALWAYS);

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

/** Where a task may run, by resource. Tasks that hold none are under `data.resources.length`. */
function windowsOf(task) {
  const windows = new Map();
  for (const option of task.options.length ? task.options.keys() : [null]) {
    const open = intersect(openings(task.windows), openings(task.options[option]?.windows ?? []));
    for (const resource of marginsOf(task, option).keys()) {
      windows.set(resource, open.concat(windows.get(resource) ?? []));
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
const executedUntil = isUnfinished ? data.now : whole.end;

/** Whether a task runs, or ran, other than as it was first planned. */
const hasDeparted = ({ planned, actual, fate }) =>
  fate === "failed" || ["start", "end", "option"].some((key) => planned?.[key] !== actual?.[key]);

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

/** Each resource's load and each store's level, as series that begin where the chart does. */
function profiles({ loads, levels }) {
  const series = ({ times, values }) =>
    times[0] <= whole.start ? { times, values: values.slice(1) } : { times: [whole.start, ...times], values };
  return { loads: loads.map(series), levels: levels.map(series) };
}

/** A resource's executed load, as a share of what it had available. */
function useOf(index) {
  const { capacity, windows, outages } = data.resources[index];
  const { times, values } = executed.loads[index];
  const until = (time) => Math.min(time ?? Infinity, executedUntil);
  const held = values.reduce((sum, load, step) => sum + (load / capacity) * (until(times[step + 1]) - until(times[step])), 0);
  const available = intersect(openings(windows), complement(spans(outages)));
  return held && held / available.reduce((sum, { start, end }) => sum + until(end) - until(start), 0);
}

// A disturbance's record begins with its task's name, and its value is the task's id.
for (const notice of notices) {
  const task = data.tasks[notice.value - 1];
  if (!task || !notice.text.startsWith(`${task.name} `)) continue;
  notice.task = task;
  (task.history ??= []).push(notice);
}

/** What last happened to a task, without its name. */
const lastNews = ({ name, history }) => history?.at(-1).text.slice(name.length + 1) ?? "";

const planned = profiles(data.planned_usage ?? data.usage);
const executed = profiles(data.usage);
