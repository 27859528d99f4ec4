// The keys, which can do all that the mouse can. A cursor stands in for the mouse's pointer.

/** A row, its `stops`, and the `index` of one of them, or -1 for the row's label. */
const cursor = { row: null, stops: NO_STOPS, index: -1 };

function placeCursor(row, index) {
  Object.assign(cursor, { row, stops: row === cursor.row ? cursor.stops : row.stops(), index });
}

/** The time of the cursor's stop, if that is in view. */
function cursorTime() {
  const time = cursor.stops.times[cursor.index];
  return view.shows(time, time) ? time : undefined;
}

/** What the cursor points at. Once its stop is panned out of view, that is the row's label. */
function cursorTarget() {
  const [{ row, stops, index }, time] = [cursor, cursorTime()];
  if (!chart.rows.includes(row)) return null;
  const place = { row, y: chart.topOf(row) + row.height - 8, isCursor: true };
  return time === undefined ? { ...place, x: INDENT, ...row.card() } : { ...place, x: view.x(time), time, ...stops.cardOf(index) };
}

function showCursor() {
  chart.scrollTo(cursor.row, 0.8);
  chart.point(cursorTarget);
}

/** Goes up or down a row, to the stop in view that is nearest in time. It begins on a row in sight. */
function moveCursor(step) {
  const [place, time] = [chart.rows.indexOf(cursor.row), cursorTime()];
  const row = place < 0 ? chart.rowAt(AXIS_HEIGHT + 1) : chart.rows[clamp(place + step, 0, chart.rows.length - 1)];
  if (!row) return;
  placeCursor(row, -1);
  if (time !== undefined) {
    const [{ times }, after] = [cursor.stops, rank(cursor.stops.times, time)];
    cursor.index = times[after] - time < time - (times[after - 1] ?? -Infinity) ? after : after - 1;
  }
  showCursor();
}

/** Goes so many stops along the row, and pans to keep up. From the label it enters the view at an edge. */
function stepCursor(step) {
  if (!chart.rows.includes(cursor.row)) moveCursor(0);
  const { times } = cursor.stops;
  if (!cursor.row || !times.length) return;
  const edge = step > 0 ? rank(times, view.start) - 1 : rank(times, view.end);
  cursor.index = clamp((cursorTime() === undefined ? edge : cursor.index) + step, 0, times.length - 1);
  if (cursorTime() === undefined) chart.pan(view.x(times[cursor.index]) - (view.left + view.right) / 2);
  showCursor();
}

/** Enter clicks what the cursor shows. If that is nothing new, it goes on to the search's next match. */
function enter({ shiftKey }) {
  const target = chart.pointer === cursorTarget && cursorTarget();
  if (target?.row instanceof Heading || (target?.task && target.task !== spotlight.task)) activate(target);
  else search.visit(shiftKey);
}

function zoomAboutCursor(factor) {
  chart.zoom(factor, chart.pointer === cursorTarget ? cursorTime() : undefined);
}

/** These work anywhere but in a box. */
const PAGE_KEYS = {
  "+": () => zoomAboutCursor(2),
  "=": () => zoomAboutCursor(2),
  "-": () => zoomAboutCursor(1 / 2),
  0: chart.showWhole,
  "/": () => byId("search").select(),
  f: () => byId("filter").select(),
  ArrowLeft: () => chart.pan(-120),
  ArrowRight: () => chart.pan(120),
  Escape: () => {
    choose(null);
    chart.point(null);
  },
};

/** These need the chart to have the focus, since elsewhere they scroll or follow a link. */
const CHART_KEYS = {
  ...PAGE_KEYS,
  ArrowUp: () => moveCursor(-1),
  ArrowDown: () => moveCursor(1),
  ArrowLeft: ({ shiftKey }) => (shiftKey ? stepCursor(-1) : chart.pan(-120)),
  ArrowRight: ({ shiftKey }) => (shiftKey ? stepCursor(1) : chart.pan(120)),
  Home: () => stepCursor(-Infinity),
  End: () => stepCursor(Infinity),
  Enter: enter,
};

const leaveBox = () => chart.canvas.focus({ preventScroll: true });
const KEYS_BY_ID = {
  chart: CHART_KEYS,
  search: { Enter: ({ shiftKey }) => search.visit(shiftKey), Escape: leaveBox },
  filter: { Enter: leaveBox, Escape: leaveBox },
};

addEventListener("keydown", (event) => {
  const action = (KEYS_BY_ID[event.target.id] ?? PAGE_KEYS)[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  event.preventDefault();
  if (chart.pointer !== cursorTarget) chart.point(null);
  action(event);
});
chart.canvas.onblur = () => chart.point(null);
