// Lays the rows out under one time axis, and draws those that are scrolled into sight.

const AXIS_HEIGHT = 30;
const TICK_SPACING = 90;

const chart = {
  canvas: byId("chart"),
  /** The unfolded rows. Each has a `top`, measured from below the axis. */
  rows: [],
  pointer: null,
  queued: false,

  layOut() {
    chart.rows = noticeRows.concat(headings.flatMap((heading) => (heading.folded ? [heading] : [heading, ...heading.rows])));
    const height = AXIS_HEIGHT + chart.rows.reduce((top, row) => (row.top = top) + row.height, 0);
    const toolbar = byId("toolbar").offsetHeight;
    byId("rows").style.height = `${height}px`;
    chart.canvas.style.top = `${toolbar}px`;
    chart.canvas.style.height = `${Math.min(height, innerHeight - toolbar - byId("hints").offsetHeight)}px`;
    chart.canvas.width = Math.round(chart.canvas.clientWidth * devicePixelRatio);
    chart.canvas.height = Math.round(chart.canvas.clientHeight * devicePixelRatio);
    view.left = Math.round(clamp(chart.canvas.clientWidth * 0.15, 130, 230));
    view.right = chart.canvas.clientWidth;
    chart.draw();
  },

  /** Where a row's top is on the canvas. */
  topOf(row) {
    return AXIS_HEIGHT + row.top - chart.scrolled;
  },

  rowAt(y) {
    return y > AXIS_HEIGHT ? chart.rows.find((row) => y < chart.topOf(row) + row.height) : undefined;
  },

  /** Shows this stretch of time, or the nearest that lies within the run. */
  show(start, end) {
    const all = whole.end - whole.start;
    const [first, last] = [whole.start - all / 100, whole.end + all / 100];
    const length = clamp(end - start, Math.max(all * 1e-10, onClock ? 1e-4 : 0), last - first);
    view.start = clamp((start + end - length) / 2 || first, first, last - length);
    view.end = view.start + length;
    chart.redraw();
  },

  zoom(factor, about = (view.start + view.end) / 2) {
    chart.show(about + (view.start - about) / factor, about + (view.end - about) / factor);
  },

  pan(pixels) {
    const shift = view.time(view.left + pixels) - view.start;
    chart.show(view.start + shift, view.end + shift);
  },

  redraw() {
    if (!chart.queued) requestAnimationFrame(chart.draw);
    chart.queued = true;
  },

  draw() {
    chart.queued = false;
    chart.scrolled = Math.round(chart.canvas.getBoundingClientRect().top - byId("rows").getBoundingClientRect().top);
    const pen = chart.canvas.getContext("2d");
    const height = chart.canvas.clientHeight;
    const step = timeStep(view.time(view.left + TICK_SPACING) - view.start);
    const times = ticks(view.start, view.end, step);
    const visible = chart.rows.filter((row) => chart.topOf(row) < height && chart.topOf(row) + row.height > 0);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    rule(pen, "white", 0, 0, view.right + 1, height + 1);

    pen.save();
    pen.beginPath();
    pen.rect(view.left, 0, view.right - view.left, height);
    pen.clip();
    for (const time of times) rule(pen, COLOUR.grid, view.x(time), 0, 1, height);
    for (const row of visible) row.draw(pen, chart.topOf(row));
    if (isUnfinished) rule(pen, COLOUR.ink, view.x(data.now), 0, 1, height);
    chart.drawPointer(pen, height);
    pen.restore();

    rule(pen, COLOUR.rule, view.left - 1, 0, 1, height);
    for (const row of visible) {
      row.drawLabel(pen, chart.topOf(row));
      rule(pen, COLOUR.rule, 0, chart.topOf(row) + row.height - 1, view.right, 1);
    }
    // Past the last row the canvas slides under the toolbar, and the axis must not go with it.
    pen.translate(0, Math.max(0, byId("toolbar").getBoundingClientRect().bottom - chart.canvas.getBoundingClientRect().top));
    chart.drawAxis(pen, times, step);
    if (chart.pointer?.x > view.left) chart.drawReadout(pen, chart.pointer.x, step);
  },

  /** The time under the pointer, in seconds too, as the reasons and the scenario give it. */
  drawReadout(pen, x, step) {
    const grain = onClock ? Math.min(1, roundStep(step / 100)) : roundStep(step / 100);
    const time = Math.round(view.time(x) / grain) * grain;
    const text = onClock ? `${clock(time, grain)} = ${number(time, 12)} s` : moment(time);
    const width = 16 + 6 * text.length;
    const left = clamp(x - width / 2, 0, view.right - width);
    rule(pen, COLOUR.ink, left, 4, width, 20);
    write(pen, text, left + width / 2, 14.5, { colour: "white", size: 11, align: "center" });
  },

  drawPointer(pen, height) {
    if (!chart.pointer) return;
    const { x, row, point } = chart.pointer;
    rule(pen, "#1b243055", x, 0, 1, height);
    if (!point) return;
    pen.beginPath();
    pen.arc(point[0], chart.topOf(row) + point[1], 4, 0, 2 * Math.PI);
    pen.strokeStyle = COLOUR.ink;
    pen.stroke();
  },

  drawAxis(pen, times, step) {
    rule(pen, "white", 0, 0, view.right, AXIS_HEIGHT);
    rule(pen, "#b4bdc8", 0, AXIS_HEIGHT - 1, view.right, 1);
    const unit = onClock ? (step < MINUTE ? "h:m:s" : "h:m") : "s";
    const style = { colour: COLOUR.muted, size: 11 };
    write(pen, `Time (${unit})`, INDENT, 14, { ...style, room: view.left - INDENT - 14 });
    for (const time of times) {
      const x = view.x(time);
      rule(pen, "#b4bdc8", x, AXIS_HEIGHT - 6, 1, 5);
      if (x < view.right - 28) write(pen, clock(time, step), x, 14, { size: 11, align: "center" });
    }
    if (isUnfinished && view.shows(data.now, data.now)) {
      const x = Math.round(view.x(data.now)) + 0.5;
      polygon(pen, COLOUR.ink, [[x - 5, AXIS_HEIGHT - 8], [x + 5, AXIS_HEIGHT - 8], [x, AXIS_HEIGHT]]);
    }
  },
};
