// The marks of the chart. Colour is never the only difference between two of them.

const FONT = getComputedStyle(document.body).fontFamily;

function hatching(colour, ground, spacing) {
  const tile = element("canvas", { width: spacing, height: spacing }).getContext("2d");
  tile.fillStyle = ground;
  tile.fillRect(0, 0, spacing, spacing);
  tile.fillStyle = colour;
  for (let i = 0; i < spacing; i++) tile.fillRect(i, spacing - 1 - i, 1, 1);
  // An `SvgPen` makes its own pattern from these.
  return Object.assign(tile.createPattern(tile.canvas, "repeat"), { colour, ground, spacing });
}

/** The style sheet's colours, by name. */
const COLOUR = {};
/** How each kind of mark looks, in the legend's order. `sign` goes before a task's name, and `draw` replaces a box. */
const LOOK = {};

/** Fills both of those for the theme in force. */
function readTheme() {
  const style = getComputedStyle(document.documentElement);
  for (const name of "paper ink muted edge rule shade wash blue sky orange vermilion green mint purple".split(" ")) {
    COLOUR[name] = style.getPropertyValue(`--${name}`).trim();
  }
  COLOUR.grid = `${COLOUR.ink}12`;
  const { paper, blue, muted, shade, green } = COLOUR;
  const black = "#1b2430";
  Object.assign(LOOK, {
    kept: { name: "Ran as planned", fill: blue, text: paper },
    changed: { name: "Ran otherwise", fill: COLOUR.orange, text: black, sign: "Δ " },
    failed: { name: "Failed", fill: hatching("#5e2500", "#c44e00", 5), text: "white", sign: "✕ " },
    running: { name: "Running", fill: "#8fd0f5", edge: blue, text: black, sign: "▸ " },
    waiting: { name: "Yet to run", fill: paper, edge: blue, text: blue },
    left: { name: "Was planned", fill: paper, edge: muted, dash: [3, 2], text: muted },
    margin: { name: "Setup, teardown", fill: COLOUR.sky, thickness: 6 },
    slew: { name: "Slew", draw: drawArrow, thickness: 8 },
    transition: { name: "Transition", fill: hatching(paper, COLOUR.purple, 4), thickness: 8 },
    pin: { name: "Pinned" },
    closed: { name: "Outside windows", fill: shade },
    outage: { name: "Outage", fill: hatching(muted, shade, 4) },
    beyond: { name: "Past the horizon", fill: hatching(COLOUR.edge, paper, 8), edge: muted },
    window: { name: "Its windows", fill: `${green}26`, edge: green },
    capacity: { name: "Capacity", fill: COLOUR.ink, thickness: 1 },
    floor: { name: "Floor", fill: COLOUR.vermilion, thickness: 1 },
    measured: { name: "Measured", draw: (pen, left, top, width, height) => drawMeasurement(pen, left + width - 5, top + height / 2) },
    excursion: { name: "Out of range", fill: hatching(`${COLOUR.vermilion}99`, `${COLOUR.vermilion}1f`, 6) },
    band: { name: "Range of thinned values", fill: COLOUR.mint },
  });
}
readTheme();

function box(pen, look, left, top, width, height) {
  if (look.draw) return look.draw(pen, left, top, width, height);
  pen.fillStyle = look.edge && width < 3 ? look.edge : look.fill;
  pen.fillRect(left, top, width, height);
  if (!look.edge || width < 3) return;
  pen.strokeStyle = look.edge;
  pen.setLineDash(look.dash ?? []);
  pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
  pen.setLineDash([]);
}

function drawPin(pen, colour, x, top, height) {
  rule(pen, colour, x - 1, top, 2, height);
  pen.beginPath();
  pen.arc(Math.round(x), top + 1.5, 3.5, 0, 2 * Math.PI);
  pen.fill();
}

function drawArrow(pen, left, top, width, height) {
  const [right, middle, head] = [left + width, top + height / 2, Math.min(0.6 * width, 6)];
  rule(pen, COLOUR.green, left, middle - 1, width - head, 2);
  polygon(pen, COLOUR.green, [[right - head, top], [right, middle], [right - head, top + height]]);
}

function drawMeasurement(pen, x, y) {
  pen.beginPath();
  pen.arc(x, y, 2.4, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: COLOUR.paper, strokeStyle: COLOUR.ink, lineWidth: 1 });
  pen.fill();
  pen.stroke();
}

/** A sample of a look, and its name. */
function keyTo(look) {
  const pen = new SvgPen(18, 12);
  const { thickness = 12 } = look;
  if (look === LOOK.pin) drawPin(pen, COLOUR.ink, 12, 2, 10);
  else box(pen, look, 0, (12 - thickness) >> 1, 18, thickness);
  return element("div", { className: "key" }, pen.svg, look.name);
}

function rule(pen, colour, left, top, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(Math.round(left), Math.round(top), width, height);
}

function polygon(pen, colour, points) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.fill();
}

/** How wide a text is. It leaves the pen with that font. */
function widthOf(pen, text, { size = 12, weight = 400 }) {
  pen.font = `${weight} ${size}px ${FONT}`;
  return pen.measureText(text).width;
}

/**
 * Writes one line, or nothing if too little of it would fit `room`. It is cut in the middle, since
 * names often differ only at the end.
 */
function write(pen, text, x, y, style) {
  const { colour = COLOUR.ink, align = "left", room = Infinity } = style;
  const letters = [...text];
  let [shown, length] = [text, letters.length];
  for (let width; (width = widthOf(pen, shown, style)) > room; ) {
    length = Math.min(length - 1, Math.floor((length * room) / width));
    if (length < 3) return;
    shown = `${letters.slice(0, length >> 1).join("")}…${letters.slice((length >> 1) - length).join("")}`;
  }
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(shown, x, y);
}

/** Names a bar: within it, or beside it if only there the whole name fits, or else cut short. */
function caption(pen, name, look, within, beside, y) {
  if (Math.max(within.width, beside.width) < 15) return;
  const sign = look.sign ?? "";
  const needed = widthOf(pen, sign + name, { size: 11 }) + 6;
  if (needed <= within.width || needed + 4 > beside.width) {
    const [style, indent] = [{ colour: look.text, size: 11 }, 4 + widthOf(pen, sign, { size: 11 })];
    if (sign && indent <= within.width) write(pen, sign, within.left + 4, y, style);
    write(pen, name, within.left + indent, y, { ...style, room: within.width - indent - 2 });
    return;
  }
  write(pen, sign + name, beside.left + 2, y, { colour: look.edge ?? COLOUR.ink, size: 11 });
}

/** The visible stretch of time, and the pixels between which it is drawn. */
const view = {
  start: 0,
  end: 1,
  left: 0,
  right: 1,
  x: (time) => view.left + ((time - view.start) / (view.end - view.start)) * (view.right - view.left),
  time: (x) => view.start + ((x - view.left) / (view.right - view.left)) * (view.end - view.start),
  /** The roundest time in a pixel. */
  roundTime: (x) => roundTo(view.time(x), Math.min(onClock ? 1 : Infinity, roundStep((view.time(x + 1) - view.time(x)) / 4))),
  shows: (start, end) => end >= view.start && start <= view.end,
  /** The left edge and width of a span, at least a pixel wide and cut off just outside the view. */
  extent(start, end) {
    const [left, right] = [start, end].map((time) => Math.round(clamp(view.x(time), view.left - 2, view.right + 2)));
    return [left, Math.max(1, right - left)];
  },
};

/**
 * Adds the visible part of a series to the path. Each column of pixels gets its first, lowest,
 * highest and last value, which looks the same as drawing all of them.
 */
function plot(pen, { times, values }, y, { stepped, until }) {
  const first = Math.max(0, rank(times, view.start) - 1);
  const end = Math.min(rank(times, view.end) + 1, stepped ? rank(times, until) : times.length);
  const x = (time) => (stepped ? clamp(view.x(time), view.left - 2, view.right + 2) : view.x(time));
  for (let index = first; index < end; ) {
    const column = x(times[index]);
    if (stepped && index > first) pen.lineTo(column, y(values[index - 1]));
    pen.lineTo(column, y(values[index]));
    const next = clamp(rank(times, view.time(Math.floor(column) + 1)), index + 1, end);
    if (next > index + 1) {
      let [low, high] = [values[index], values[index]];
      for (let i = index + 1; i < next; i++) {
        if (values[i] < low) low = values[i];
        if (values[i] > high) high = values[i];
      }
      for (const value of [low, high, values[next - 1]]) pen.lineTo(column, y(value));
    }
    index = next;
  }
  if (stepped && end > first) pen.lineTo(x(until), y(values[end - 1]));
}
