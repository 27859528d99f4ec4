// What the reader can do with a mouse or a finger: pan, zoom, point, choose, search and filter.

function choose(task) {
  const card = byId("selection");
  if (card.contains(document.activeElement)) chart.canvas.focus({ preventScroll: true });
  spotlight.task = task ?? null;
  spotlight.windows = task ? windowsByResource(task) : new Map();
  card.hidden = !task;
  if (task) {
    fillCard(card, taskCard(task, true), true);
    card.prepend(element("button", { ariaLabel: "Close", onclick: () => choose(null) }, "✕"));
    if (spotlight.windows.size) card.append(keyTo(LOOK.window));
    card.scrollTop = 0;
  }
  chart.redraw();
}

/** Brings a row into sight, shows a span with some time on either side, and gives the chart the keys. */
function reveal(row, { start, end }, marginShare = 0.25) {
  if (row?.isHidden) setFilter("");
  for (const heading of headings) heading.folded &&= !heading.rows.includes(row);
  chart.layOut();
  const last = end < Infinity ? end : Math.max(start, whole.end);
  const margin = marginShare * (last - start) || (whole.end - whole.start) / 50;
  chart.show(start - margin, last + margin);
  chart.scrollTo(row, 0.4);
  chart.point(null);
  chart.canvas.focus({ preventScroll: true });
}

/** Chooses a task, and goes to where it ran or was planned, or else to its pin or its windows. */
function goTo(task) {
  choose(task);
  const runs = [task.actual, task.planned].filter(Boolean);
  const pins = task.pin ? [{ ...task.pin, end: task.pin.end ?? task.pin.start + task.duration }] : [];
  const places = [runs, pins, windowsOf(task)].find(({ length }) => length) ?? [{ ...whole, option: null }];
  const all = { start: Infinity, end: -Infinity };
  for (const { start, end } of places) for (const time of [start, end < Infinity ? end : Math.max(start, whole.end)]) cover(all, time);
  const row = rowFor(task, places[0].option);
  reveal(row, all, runs.length || pins.length ? 2 : 0.1);
  if (row) placeCursor(row, row.stops().tasks.indexOf(task));
}

/** Does what a click or Enter does. */
function activate({ row, task }) {
  if (row instanceof Heading) {
    row.folded = !row.folded;
    chart.layOut();
  } else choose(task);
}

function pointAt(event) {
  const { left, top } = chart.canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top];
  const row = chart.rowAt(y);
  const tolerance = event.pointerType === "touch" ? 14 : 5;
  return { x, y, row, ...(x < view.left ? row?.card() : row?.at(x, y - chart.topOf(row), tolerance)) };
}

/** One pointer drags the chart. With two, each keeps the time under it, which zooms. */
function wirePointers(canvas) {
  /** The x of each pointer that is down, by its id. */
  const down = new Map();
  let hasMoved = false;
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    down.set(event.pointerId, event.clientX);
    hasMoved = down.size > 1;
  };
  addEventListener("pointermove", (event) => {
    const [x, before] = [event.clientX, down.get(event.pointerId)];
    const isTouch = event.pointerType === "touch";
    if (before === undefined || (!hasMoved && Math.abs(x - before) <= (isTouch ? 8 : 3))) {
      if (event.target === canvas && !isTouch) chart.point(() => pointAt(event));
      return;
    }
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    // Fingers that are nearly one above the other would zoom wildly.
    const spread = (at) => Math.max(24, Math.abs(at - other));
    if (other === undefined) chart.pan(before - x);
    else chart.zoom(spread(x) / spread(before), view.time(other - canvas.getBoundingClientRect().left));
    down.set(event.pointerId, x);
    hasMoved = true;
    chart.point(null);
  });
  addEventListener("pointerup", (event) => {
    if (!down.delete(event.pointerId) || hasMoved) return;
    const target = pointAt(event);
    activate(target);
    // A phone has no room for a tooltip beside the task's own card.
    chart.point(target.task && event.pointerType === "touch" ? null : () => pointAt(event));
  });
  addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  // A finger leaves as soon as it lifts, and what it tapped has yet to be read.
  canvas.onpointerleave = (event) => event.pointerType === "touch" || chart.pointer === cursorTarget || chart.point(null);
  canvas.ondblclick = (event) => {
    const { x, row } = pointAt(event);
    if (x > view.left && !(row instanceof Heading)) chart.zoom(event.shiftKey ? 1 / 3 : 3, view.time(x));
  };
  const onWheel = (event) => {
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      chart.zoom(Math.exp(-clamp(event.deltaY * pixels, -40, 40) / 100), view.time(pointAt(event).x));
    } else if (Math.abs(sideways) >= Math.abs(event.deltaY)) chart.pan(sideways * pixels);
    else return;
    event.preventDefault();
    chart.point(null);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** Typing rings the tasks that match. They are visited in turn, a whole name before any other. */
const search = {
  matches: [],
  place: -1,

  update() {
    const text = byId("search").value.trim().toLowerCase();
    const isWhole = (task) => task.name.toLowerCase() === text;
    search.matches = text ? data.tasks.filter((task) => task.name.toLowerCase().includes(text)) : [];
    search.matches.sort((a, b) => isWhole(b) - isWhole(a));
    search.place = -1;
    spotlight.matches = new Set(search.matches);
    byId("matches").value = text ? `${count(search.matches.length)} found${search.matches.length ? ", Enter to visit" : ""}` : "";
    choose(null);
    chart.point(null);
  },

  visit(isBackward) {
    const { matches, place } = search;
    if (!matches.length) return;
    search.place = (isBackward ? Math.max(place, 0) - 1 + matches.length : place + 1) % matches.length;
    byId("matches").value = `${count(search.place + 1)} of ${count(matches.length)}`;
    goTo(matches[search.place]);
  },
};

/**
 * Keeps the rows whose names have any of the texts between the commas, and their tasks in the
 * tables. A text in quotes must be the whole name.
 */
function setFilter(text) {
  if (byId("filter").value !== text) byId("filter").value = text;
  const wanted = text.toLowerCase().split(",").map((part) => part.trim()).filter(Boolean);
  const isWanted = (name) => wanted.some((part) => part === `"${name}"` || name.includes(part));
  for (const row of namedRows) row.isHidden = wanted.length > 0 && !isWanted(row.name.toLowerCase());
  const shown = namedRows.filter((row) => !row.isHidden).length;
  byId("filtered").value = wanted.length ? `${count(shown)} of ${plural(namedRows.length, "row")}` : "";
  chart.point(null);
  for (const table of tables) table.fill(ROWS_AT_ONCE);
  chart.layOut();
  const rowsTop = byId("rows").getBoundingClientRect().top;
  scrollBy(0, Math.min(0, rowsTop - parseFloat(chart.canvas.style.top)));
}

wirePointers(chart.canvas);
byId("zoom-in").onclick = () => chart.zoom(2);
byId("zoom-out").onclick = () => chart.zoom(1 / 2);
byId("zoom-all").onclick = chart.showWhole;
byId("search").oninput = search.update;
byId("filter").oninput = () => setFilter(byId("filter").value);
addEventListener("scroll", () => chart.point(chart.pointer === cursorTarget ? cursorTarget : null));
addEventListener("resize", chart.layOut);
new ResizeObserver(chart.layOut).observe(byId("toolbar"));
