// Loads, capacities and levels as curves of time, and the stretches in which a store is out of range.
//
// A curve has sorted `times` and their `values`. One that `is_sloped` runs straight from each point to
// the next, and has two points at the time of a jump. Any other holds each value until the next.

/** Each of a run's curves, made to begin where the chart does. */
function profiles(usage) {
  const curve = ({ times, values, ...rest }) =>
    times[0] <= whole.start ? { times, values: values.slice(1), ...rest } : { times: [whole.start, ...times], values, ...rest };
  return { loads: usage.loads.map(curve), capacities: usage.capacities.map(curve), levels: usage.levels.map(curve) };
}

const planned = profiles(data.planned_usage ?? data.usage);
const executed = profiles(data.usage);

/** The value just after any jump at that time. */
function valueAt({ times, values, is_sloped }, time) {
  const last = Math.max(0, rank(times, time) - 1);
  if (!is_sloped || last + 1 === times.length || time <= times[last]) return values[last];
  return values[last] + ((time - times[last]) / (times[last + 1] - times[last])) * (values[last + 1] - values[last]);
}

/** A sloped curve from one time to another. A canvas draws badly a line whose ends are far out of view. */
function cut(curve, start, end) {
  const [first, last] = [rank(curve.times, start), rank(curve.times, end)];
  return {
    times: [start, ...curve.times.slice(first, last), end],
    values: [valueAt(curve, start), ...curve.values.slice(first, last), valueAt(curve, end)],
  };
}

/** Adds to the path what is in view of a curve, up to a time. */
function trace(pen, curve, y, until) {
  if (!curve.is_sloped) return plot(pen, curve, y, { stepped: true, until });
  const [start, end] = [Math.max(whole.start, view.start), Math.min(until, view.end)];
  if (start < end) plot(pen, cut(curve, start, end), y, { stepped: false });
}

/** The times at which any of some curves has a point. */
const timesOf = (...curves) => [...new Set(curves.flatMap(({ times }) => times))].sort((a, b) => a - b);

/** Where and when stores are out of range. A crossing is worked out, and so is rounded. */
const excursions = data.excursions.first.map(({ store, start, end, limit, worst }) => {
  const near = (time) => (executed.levels[store].is_sloped ? roundTo(time, onClock ? 1e-3 : 1e-6) : time);
  return { store: data.stores[store], start: near(start), end: end === null ? Infinity : near(end), limit, worst };
});

const excursionText = ({ worst, limit }) =>
  worst < limit ? `below its floor of ${number(limit)}, down to ${rounded(worst, 9)}` : `above its capacity of ${number(limit)}, up to ${rounded(worst, 9)}`;

/** The least and the greatest of a curve's values. */
const rangeOf = ({ values }) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];

const capacityText = (resource) => [...new Set(rangeOf(executed.capacities[resource]))].map(number).join(" to ");

/** A resource's executed load, as a share of what it had available. */
function useOf(index) {
  const { capacity, windows, outages } = data.resources[index];
  const until = (time) => Math.min(time ?? Infinity, executedUntil);
  const area = ({ times, values }, spans) => spans.reduce((sum, { start, end }) => {
    for (let step = Math.max(0, rank(times, start) - 1); times[step] < end; step++) {
      sum += (values[step] / capacity) * (until(Math.min(end, times[step + 1] ?? end)) - until(Math.max(start, times[step])));
    }
    return sum;
  }, 0);
  const held = area(executed.loads[index], [{ start: whole.start, end: Infinity }]);
  return held && held / area(executed.capacities[index], intersect(openings(windows), complement(spans(outages))));
}
