// What the reader can do: pan, zoom, point, choose and search.

function fillCard(card, { title, facts }) {
  const list = element("dl", {});
  for (const [name, text] of facts) list.append(element("dt", {}, name), element("dd", {}, text));
  card.replaceChildren(element("strong", {}, title), list);
  card.hidden = false;
}

function choose(task) {
  spotlight.task = task;
  spotlight.windows = task ? windowsOf(task) : new Map();
  byId("selection").hidden = !task;
  if (task) {
    fillCard(byId("selection"), taskDetails(task));
    byId("selection").prepend(element("button", { ariaLabel: "Close", onclick: () => choose(null) }, "✕"));
    byId("selection").append(keyTo(LOOK.window));
  }
  chart.redraw();
}

/** Scrolls to a row of the chart and shows a span with some time on either side. */
function reveal(row, { start, end }) {
  const margin = Math.max(2 * (end - start), end > start ? 0 : (whole.end - whole.start) / 50);
  chart.show(start - margin, end + margin);
  const y = byId("rows").getBoundingClientRect().top + AXIS_HEIGHT + (row?.top ?? 0);
  if (y < innerHeight / 8 || y > innerHeight / 2) scrollBy(0, y - innerHeight / 4);
}

/** Chooses a task, and goes to where it ran, was planned, or could have been. */
function goTo(task) {
  choose(task);
  headings[0].folded = false;
  chart.layOut();
  const runs = [task.actual, task.planned].filter(Boolean);
  const hasIt = (row) => (runs.length ? row.bars.some((bar) => bar.task === task) : spotlight.windows.has(row.index));
  const places = runs.length ? runs : [...spotlight.windows.values()].flat();
  const start = places.reduce((least, { start }) => Math.min(least, start), whole.end);
  const end = places.reduce((most, { end }) => Math.max(most, Math.min(end, whole.end)), start);
  reveal(headings[0].rows.find(hasIt), places.length ? { start, end } : whole);
}

function pointAt(event) {
  const { left, top } = chart.canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top];
  const row = chart.rowAt(y);
  return { x, row, ...row?.at(x, y - chart.topOf(row)) };
}

function hover(event) {
  const tooltip = byId("tooltip");
  chart.pointer = event && pointAt(event);
  spotlight.hovered = chart.pointer?.task;
  chart.canvas.style.cursor = spotlight.hovered || chart.pointer?.row instanceof Heading ? "pointer" : "";
  tooltip.hidden = true;
  if (chart.pointer?.facts) {
    fillCard(tooltip, chart.pointer);
    const beside = (at, size, limit) => `${Math.max(0, at + size + 24 < limit ? at + 14 : at - size - 14)}px`;
    tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, innerWidth);
    tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
  }
  chart.redraw();
}

function wirePointer(canvas) {
  let drag = null;
  canvas.onpointerdown = (event) => {
    if (event.button === 0) drag = { x: event.clientX, moved: false };
  };
  addEventListener("pointermove", (event) => {
    if (drag && (drag.moved || Math.abs(event.clientX - drag.x) > 3)) {
      chart.pan(drag.x - event.clientX);
      drag = { x: event.clientX, moved: true };
      hover(null);
    } else if (event.target === canvas) hover(event);
  });
  addEventListener("pointerup", (event) => {
    const clicked = drag?.moved === false && pointAt(event);
    drag = null;
    if (clicked.row instanceof Heading) {
      clicked.row.folded = !clicked.row.folded;
      chart.layOut();
    } else if (clicked) choose(clicked.task);
  });
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => hover(null);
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
    hover(null);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function wireKeysAndButtons() {
  const [zoomIn, zoomOut] = [() => chart.zoom(2), () => chart.zoom(1 / 2)];
  const showAll = () => chart.show(-Infinity, Infinity);
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("zoom-all").onclick = showAll;
  const keys = {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: showAll,
    "/": () => byId("search").focus(),
    ArrowLeft: () => chart.pan(-120),
    ArrowRight: () => chart.pan(120),
    Escape: () => choose(null),
  };
  addEventListener("keydown", (event) => {
    if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/** Typing dims the other tasks. Enter visits the matches, a whole name before any other. */
function wireSearch(input) {
  let [matches, place] = [[], -1];
  input.oninput = () => {
    const text = input.value.trim().toLowerCase();
    const isWhole = (task) => task.name.toLowerCase() === text;
    matches = text ? data.tasks.filter((task) => task.name.toLowerCase().includes(text)) : [];
    matches.sort((a, b) => isWhole(b) - isWhole(a));
    place = -1;
    spotlight.matches = text ? new Set(matches) : null;
    byId("matches").value = text ? `${count(matches.length)} found${matches.length ? ", Enter to visit" : ""}` : "";
    choose(null);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || !matches.length) return;
    place = (event.shiftKey ? Math.max(place, 0) - 1 + matches.length : place + 1) % matches.length;
    byId("matches").value = `${count(place + 1)} of ${count(matches.length)}`;
    goTo(matches[place]);
  };
}

wirePointer(chart.canvas);
wireKeysAndButtons();
wireSearch(byId("search"));
addEventListener("scroll", () => hover(null));
new ResizeObserver(chart.layOut).observe(byId("toolbar"));
addEventListener("resize", chart.layOut);
