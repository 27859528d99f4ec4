// The marks of the chart. Colours are from Okabe and Ito's set, and never the only difference.

const COLOUR = {
  ink: "#1b2430",
  muted: "#596573",
  rule: "#dde2e8",
  grid: "#1b243012",
  wash: "#f3f5f8",
  blue: "#0072b2",
  sky: "#b9dcf2",
  orange: "#e69f00",
  vermilion: "#c44e00",
  green: "#008563",
  purple: "#a8508a",
};

const FONT = getComputedStyle(document.body).fontFamily;

function hatching(colour, ground, spacing) {
  const tile = element("canvas", { width: spacing, height: spacing }).getContext("2d");
  tile.fillStyle = ground;
  tile.fillRect(0, 0, spacing, spacing);
  tile.fillStyle = colour;
  for (let i = 0; i < spacing; i++) tile.fillRect(i, spacing - 1 - i, 1, 1);
  return tile.createPattern(tile.canvas, "repeat");
}

/** How each kind of box looks, in the legend's order. `sign` goes before a task's name. */
const LOOK = {
  kept: { name: "Ran as planned", fill: COLOUR.blue, text: "white" },
  changed: { name: "Ran otherwise", fill: COLOUR.orange, text: COLOUR.ink, sign: "Δ " },
  failed: { name: "Failed", fill: hatching("#5e2500", COLOUR.vermilion, 5), text: "white", sign: "✕ " },
  running: { name: "Running", fill: "#56b4e9", text: COLOUR.ink, sign: "▸ " },
  waiting: { name: "Yet to run", fill: "white", edge: COLOUR.blue, text: COLOUR.blue },
  left: { name: "Was planned", fill: "white", edge: COLOUR.muted, dash: [3, 2], text: COLOUR.muted },
  margin: { name: "Setup, teardown", fill: COLOUR.sky },
  closed: { name: "Outside windows", fill: "#e4e8ed" },
  outage: { name: "Outage", fill: hatching("#4a5562", "#e4e8ed", 4) },
  window: { name: "Its windows", fill: "#009e7326", edge: COLOUR.green },
};

function box(pen, look, left, top, width, height) {
  pen.fillStyle = look.edge && width < 3 ? look.edge : look.fill;
  pen.fillRect(left, top, width, height);
  if (!look.edge || width < 3) return;
  pen.strokeStyle = look.edge;
  pen.setLineDash(look.dash ?? []);
  pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
  pen.setLineDash([]);
}

/** A sample of a look, and its name. */
function keyTo(look) {
  const swatch = element("canvas", { width: 18, height: 12 });
  const inset = look === LOOK.margin ? 3 : 0;
  box(swatch.getContext("2d"), look, 0, inset, 18, 12 - 2 * inset);
  return element("div", { className: "key" }, swatch, look.name);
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

/** Writes one line, cut short to fit `room`, or not at all if too little of it would show. */
function write(pen, text, x, y, { colour = COLOUR.ink, size = 12, weight = 400, align = "left", room = Infinity }) {
  pen.font = `${weight} ${size}px ${FONT}`;
  let shown = text;
  let length = text.length;
  for (let width; (width = pen.measureText(shown).width) > room; ) {
    length = Math.min(length - 1, Math.floor((length * room) / width));
    if (length < 3) return;
    shown = `${text.slice(0, length)}…`;
  }
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(shown, x, y);
}

/** Names a bar: within it, or beside it if only there the whole name fits, or else cut short. */
function caption(pen, text, look, within, beside, y) {
  if (Math.max(within.width, beside.width) < 15) return;
  pen.font = `11px ${FONT}`;
  const needed = pen.measureText(text).width + 6;
  if (needed <= within.width || needed + 4 > beside.width) {
    write(pen, text, within.left + 4, y, { colour: look.text, size: 11, room: within.width - 6 });
    return;
  }
  write(pen, text, beside.left + 2, y, { colour: look.edge ?? COLOUR.ink, size: 11 });
}

/** The visible stretch of time, and the pixels between which it is drawn. */
const view = {
  start: 0,
  end: 1,
  left: 0,
  right: 1,
  x: (time) => view.left + ((time - view.start) / (view.end - view.start)) * (view.right - view.left),
  time: (x) => view.start + ((x - view.left) / (view.right - view.left)) * (view.end - view.start),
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
