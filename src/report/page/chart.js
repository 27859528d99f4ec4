// Lays the rows out under one time axis, and draws those that are scrolled into sight.

/** The rows that the filter leaves, each group after its heading. */
function rowsInOrder(isFolded) {
  return markRows.concat(headings.flatMap((heading) => {
    const rows = heading.rows.filter((row) => !row.isHidden);
    return rows.length ? [heading].concat(isFolded(heading) ? [] : rows) : [];
  }));
}

const chart = {
  canvas: byId("chart"),
  /** The rows that are laid out. Each has a `top`, measured from below the axis. */
  rows: [],
  /**
   * Says what the mouse, a finger or the keyboard points at: `x` and `y` on the canvas, the `row`,
   * and a card. It is asked at each drawing, so the tooltip is never out of date.
   */
  pointer: null,
  queued: false,

  layOut() {
    const { canvas } = chart;
    if (!canvas.clientWidth) return;
    chart.rows = rowsInOrder(({ folded }) => folded);
    const height = AXIS_HEIGHT + chart.rows.reduce((top, row) => (row.top = top) + row.height, 0);
    const [above, below] = [byId("toolbar"), byId("hints")].map((bar) => (getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0));
    byId("rows").style.height = `${height}px`;
    canvas.style.top = `${above}px`;
    canvas.style.height = `${Math.min(height, innerHeight - above - below)}px`;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    view.right = canvas.clientWidth;
    view.left = Math.round(clamp(view.right * 0.15, 124, 230));
    chart.draw();
  },

  /** Where a row's top is on the canvas. */
  topOf(row) {
    return AXIS_HEIGHT + row.top - chart.scrolled;
  },

  rowAt(y) {
    return y > AXIS_HEIGHT ? chart.rows.find((row) => y < chart.topOf(row) + row.height) : undefined;
  },

  /** Shows this stretch of time, or the nearest that can be reached. */
  show(start, end) {
    const [first, last] = [whole.start - (whole.end - whole.start) / 100, reachable.end + (reachable.end - whole.start) / 100];
    const shortest = Math.max((whole.end - whole.start) * 1e-10, Math.min(last, Math.abs(start)) * 1e-12, onClock ? 1e-4 : 0);
    const length = clamp(end - start, shortest, last - first);
    view.start = clamp(start + (end - start - length) / 2, first, last - length);
    view.end = view.start + length;
    chart.redraw();
  },

  showWhole() {
    const margin = (whole.end - whole.start) / 100;
    chart.show(whole.start - margin, whole.end + margin);
  },

  zoom(factor, about = (view.start + view.end) / 2) {
    chart.show(about + (view.start - about) / factor, about + (view.end - about) / factor);
  },

  pan(pixels) {
    const shift = view.time(view.left + pixels) - view.start;
    chart.show(view.start + shift, view.end + shift);
  },

  /** Scrolls the window, unless the row is already within this share of it from the top. */
  scrollTo(row, share) {
    const y = byId("rows").getBoundingClientRect().top + AXIS_HEIGHT + (row?.top ?? 0);
    const highest = parseFloat(chart.canvas.style.top) + AXIS_HEIGHT;
    const lowest = Math.max(highest, share * innerHeight - (row?.height ?? 0));
    scrollBy(0, y - clamp(y, highest, lowest));
  },

  point(pointer) {
    chart.pointer = pointer;
    chart.redraw();
  },

  redraw() {
    if (!chart.queued) requestAnimationFrame(chart.draw);
    chart.queued = true;
  },

  draw() {
    chart.queued = false;
    const frame = chart.canvas.getBoundingClientRect();
    chart.scrolled = Math.round(frame.top - byId("rows").getBoundingClientRect().top);
    const [pen, height, axis] = [chart.canvas.getContext("2d"), chart.canvas.clientHeight, timeAxis()];
    const visible = chart.rows.filter((row) => chart.topOf(row) < height && chart.topOf(row) + row.height > 0);
    const target = chart.pointer?.();
    spotlight.hovered = target?.task;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    rule(pen, COLOUR.paper, 0, 0, view.right + 1, height + 1);
    drawOnGrid(pen, axis, height, () => {
      for (const row of visible) row.draw(pen, chart.topOf(row));
      if (target) chart.drawPointer(pen, target, height);
    });
    for (const row of visible) {
      row.drawLabel(pen, chart.topOf(row));
      rule(pen, COLOUR.rule, 0, chart.topOf(row) + row.height - 1, view.right, 1);
    }
    if (target?.isCursor) {
      pen.strokeStyle = COLOUR.blue;
      pen.strokeRect(1.5, chart.topOf(target.row) + 0.5, view.right - 3, target.row.height - 2);
    }
    // Past the last row the canvas slides under the toolbar, and the axis must not go with it.
    pen.translate(0, Math.max(0, parseFloat(chart.canvas.style.top) - frame.top));
    drawAxis(pen, axis);
    write(pen, axisTitle(axis), INDENT, AXIS_HEIGHT - 15, { colour: COLOUR.muted, size: 11 });
    if (target?.x > view.left) chart.drawReadout(pen, target.x, target.time ?? view.roundTime(target.x));
    chart.showTooltip(target, frame);
  },

  /** The time under the pointer. Without dates it is in seconds too, as the reasons give it. */
  drawReadout(pen, x, time) {
    const text = onClock && !isDated ? `${moment(time)} = ${number(time)} s` : moment(time);
    const width = 16 + widthOf(pen, text, { size: 11 });
    const left = clamp(x - width / 2, 0, view.right - width);
    rule(pen, COLOUR.ink, left, AXIS_HEIGHT - 26, width, 20);
    write(pen, text, left + width / 2, AXIS_HEIGHT - 15.5, { colour: COLOUR.paper, size: 11, align: "center" });
  },

  drawPointer(pen, { x, row, point }, height) {
    rule(pen, `${COLOUR.ink}55`, x, 0, 1, height);
    if (!point) return;
    pen.beginPath();
    pen.arc(point[0], chart.topOf(row) + point[1], 4, 0, 2 * Math.PI);
    pen.strokeStyle = COLOUR.ink;
    pen.stroke();
  },

  /** Beside the point, and wholly in the window. */
  showTooltip(target, frame) {
    const tooltip = byId("tooltip");
    chart.canvas.style.cursor = target?.task || target?.row instanceof Heading ? "pointer" : "";
    tooltip.hidden = !target?.facts;
    if (tooltip.hidden) return;
    fillCard(tooltip, target, false);
    const beside = (at, size, limit) => `${clamp(at + size + 24 < limit ? at + 14 : at - size - 14, 8, limit - size - 8)}px`;
    tooltip.style.left = beside(frame.left + target.x, tooltip.offsetWidth, document.documentElement.clientWidth);
    tooltip.style.top = beside(frame.top + target.y, tooltip.offsetHeight, innerHeight);
  },
};
