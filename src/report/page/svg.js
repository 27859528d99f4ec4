// A pen that draws in SVG, with as much of a canvas's interface as the chart uses. Paper gets these:
// they are sharp at any size, and a browser prints a canvas only once, though a heading repeats.

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

class SvgPen {
  static ruler = element("canvas", {}).getContext("2d");
  static patternsMade = 0;

  lineWidth = 1;
  dash = [];
  path = "";
  /** The id of each hatching that it has used. */
  patterns = new Map();

  constructor(width, height) {
    this.svg = this.parent = svgElement("svg", { viewBox: `0 0 ${width} ${height}`, "stroke-linejoin": "round" });
  }

  add(tag, attributes, ...children) {
    return this.parent.appendChild(svgElement(tag, attributes, ...children));
  }

  paint() {
    const { colour, ground, spacing } = this.fillStyle;
    if (!spacing) return this.fillStyle;
    if (!this.patterns.has(this.fillStyle)) {
      const [id, tile] = [`hatching-${SvgPen.patternsMade++}`, { width: spacing, height: spacing }];
      const line = svgElement("path", { d: `M0 ${spacing}L${spacing} 0`, stroke: colour });
      this.add("pattern", { id, ...tile, patternUnits: "userSpaceOnUse" }, svgElement("rect", { ...tile, fill: ground }), line);
      this.patterns.set(this.fillStyle, id);
    }
    return `url(#${this.patterns.get(this.fillStyle)})`;
  }

  outline() {
    return { fill: "none", stroke: this.strokeStyle, "stroke-width": this.lineWidth, "stroke-dasharray": this.dash.join(" ") || "none" };
  }

  setLineDash(dash) {
    this.dash = dash;
  }

  fillRect(x, y, width, height) {
    this.add("rect", { x, y, width, height, fill: this.paint() });
  }

  strokeRect(x, y, width, height) {
    this.add("rect", { x, y, width, height, ...this.outline() });
  }

  beginPath() {
    this.path = "";
  }

  lineTo(x, y) {
    this.path += `${this.path ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(2)}`;
  }

  /** Always a whole circle. */
  arc(x, y, radius) {
    const half = (way) => `a${radius} ${radius} 0 0 0 ${2 * way * radius} 0`;
    this.path += `M${(x - radius).toFixed(2)} ${y.toFixed(2)}${half(1)}${half(-1)}`;
  }

  fill() {
    this.add("path", { d: this.path, fill: this.paint() });
  }

  stroke() {
    this.add("path", { d: this.path, ...this.outline() });
  }

  measureText(text) {
    return Object.assign(SvgPen.ruler, { font: this.font }).measureText(text);
  }

  fillText(text, x, y) {
    const anchor = { left: "start", center: "middle", right: "end" }[this.textAlign];
    this.add("text", { x, y, fill: this.fillStyle, "text-anchor": anchor, "dominant-baseline": "central" }, text).style.font = this.font;
  }

  /** Clipping is to one rectangle, until `restore`. Nothing else is saved. */
  save() {}

  rect(x, y, width, height) {
    this.frame = { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` };
  }

  clip() {
    this.parent = this.add("svg", this.frame);
  }

  restore() {
    this.parent = this.svg;
  }
}
