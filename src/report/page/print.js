// The page on paper. The screen's canvas holds only the rows in sight, so the chart is drawn again
// as a table, a drawing to a row. Pages then break between rows, and each repeats the axis.

/** The width of a row's drawing, which is then scaled to the paper. */
const SHEET_WIDTH = 880;

function sheetRow(name, note, height, draw) {
  const pen = new SvgPen(SHEET_WIDTH, height);
  draw(pen);
  return element("tr", {}, element("th", {}, name, element("small", {}, note)), element("td", {}, pen.svg));
}

/** Every row that the filter leaves, folded or not, over the time in view. */
function drawSheet() {
  const rows = rowsInOrder(() => false);
  const pen = chart.canvas.getContext("2d");
  const scales = rows.reduce((widest, row) => Math.max(widest, row.scaleWidth?.(pen) ?? 0), 36);
  Object.assign(view, { left: Math.ceil(scales) + 2, right: SHEET_WIDTH });
  const [axis, body] = [timeAxis(), element("tbody", {})];
  for (const row of rows) {
    body.append(row instanceof Heading
      ? element("tr", { className: "heading" }, element("th", { colSpan: 2 }, row.name))
      : sheetRow(row.name, row.note, row.height, (pen) => {
        drawOnGrid(pen, axis, row.height, () => row.draw(pen, 0));
        row.drawScale(pen, 0);
      }));
  }
  const head = element("thead", {}, sheetRow(axisTitle(axis), "", AXIS_HEIGHT, (pen) => drawAxis(pen, axis)));
  byId("sheet").replaceChildren(...omissions().map((text) => element("p", {}, text)), element("table", {}, head, body));
}

/** Paper has no controls to show that it is only a part, so it says so. */
function omissions() {
  const shown = { start: Math.max(whole.start, view.roundTime(view.left)), end: view.roundTime(view.right) };
  return [
    byId("filtered").value && `Filtered by “${byId("filter").value}” to ${byId("filtered").value}.`,
    (view.start > whole.start || view.end < whole.end) && `The chart and the schedule show only ${span(shown)}.`,
  ].filter(Boolean);
}

addEventListener("beforeprint", () => {
  const [onScreen, singledOut] = [{ ...view }, { ...spotlight }];
  document.documentElement.classList.add("printing");
  document.documentElement.style.setProperty("--title", `"${CSS.escape(document.querySelector("h1").textContent)}"`);
  applyTheme();
  Object.assign(spotlight, { matches: new Set(), task: null, windows: new Map(), hovered: null });
  drawSheet();
  Object.assign(view, onScreen);
  Object.assign(spotlight, singledOut);
  for (const table of tables) table.fill(Infinity, view);
  // Whoever is handed the sheet works from the schedule.
  if (byId("schedule")) byId("tables").prepend(byId("schedule"));
});

addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  byId("sheet").replaceChildren();
  for (const table of tables) table.fill(ROWS_AT_ONCE);
  if (byId("schedule")) byId("tables").append(byId("schedule"));
  applyTheme();
});
