"use strict";

function tickStep(low, high, count) {
  const rough = (high - low) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  return unit * [1, 2, 5, 10].find((factor) => factor * unit >= 0.7 * rough);
}

function linearTicks(low, high, count) {
  const step = tickStep(low, high, count);
  const first = Math.ceil(low / step - 1e-9);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((index) => (first + index) * step);
}

function logTicks(low, high, count) {
  const first = Math.floor(Math.log10(low));
  const decades = range(Math.ceil(Math.log10(high)) - first + 1);
  const factors = Math.log10(high / low) * 3 <= count + 3 ? [1, 2, 5] : [1];
  const ticks = decades
    .flatMap((index) => factors.map((factor) => factor * 10 ** (first + index)))
    .filter((tick) => tick >= low && tick <= high);
  const stride = Math.ceil(ticks.length / (count + 3));
  return ticks.length < 2
    ? linearTicks(low, high, count)
    : ticks.filter((_, i) => i % stride === 0);
}

// A function from numbers to pixels, with ticks about `spacing` pixels apart.
function scale({ span: [low, high], log = false }, from, to, spacing) {
  if (low === high) [low, high] = log ? [low / 2, high * 2] : [low - 1, high + 1];
  const warp = (value) => (log ? Math.log(Math.max(value, low)) : value);
  const pixel = (value) =>
    from + ((to - from) * (warp(value) - warp(low))) / (warp(high) - warp(low));
  const count = Math.max(2, Math.abs(to - from) / spacing);
  return Object.assign(pixel, {
    from,
    to,
    ticks: (log ? logTicks : linearTicks)(low, high, count),
  });
}

// An empty plot. An axis is {span, log, format, label}.
function frame(width, height, xAxis, yAxis, description) {
  const x = scale(xAxis, 44, width - 14, 90);
  const y = scale(yAxis, height - (xAxis.label ? 38 : 22), yAxis.label ? 24 : 8, 44);
  const node = svg("svg", { width, height, role: "img", "aria-label": description });
  const write = (text, left, top, anchor) =>
    node.append(svg("text", { x: left, y: top, "text-anchor": anchor }, text));
  for (const tick of y.ticks) {
    node.append(svg("path", { class: "gridline", d: `M${x.from} ${y(tick)}H${x.to}` }));
    write((yAxis.format ?? brief)(tick), x.from - 8, y(tick) + 4, "end");
  }
  for (const tick of x.ticks) write((xAxis.format ?? brief)(tick), x(tick), y.from + 17, "middle");
  if (xAxis.label) write(xAxis.label, (x.from + x.to) / 2, height - 3, "middle");
  if (yAxis.label) write(yAxis.label, 0, 11, "start");
  return { node, x, y };
}

const pair = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const polyline = (points) =>
  points.map((point, index) => (index ? "L" : "M") + pair(point)).join("");
const dots = (points) => points.map((point) => `M${pair(point)}h0`).join("");
const cross = ([x, y], size) =>
  `M${x - size} ${y - size}L${x + size} ${y + size}M${x + size} ${y - size}L${x - size} ${y + size}`;

// A series has x, a style, and a line y, a band from low to high, or both. Optional: a name for the
// readout and, unless it is `alone`, the legend; a `look` (classes); the x from which it is dashed;
// and an `end` of "dot" or "cross".
function drawSeries({ x, y }, series) {
  const points = (values) =>
    series.x.flatMap((at, index) =>
      known(values[index]) ? [Object.assign([x(at), y(values[index])], { at })] : [],
    );
  const group = svg("g", { style: series.style });
  const add = (look, d) => group.append(svg("path", { class: look, d }));
  if (series.low) {
    const [low, high] = [points(series.low), points(series.high)];
    add(series.y ? "band" : "band faint", polyline([...low, ...high.toReversed()]));
    if (!series.y)
      for (const edge of [low, high]) add("line", polyline(edge) + dots(edge.slice(-1)));
  }
  if (series.y) {
    const line = points(series.y);
    const dashedFrom = series.dashedFrom ?? Infinity;
    add(`line ${series.look ?? ""}`, polyline(line.filter(({ at }) => at <= dashedFrom)));
    add("line dashed", polyline(line.filter(({ at }) => at >= dashedFrom)));
    if (series.end === "cross" && line.length) add("line", cross(line.at(-1), 4));
    else if (series.end === "dot" || line.length === 1) add("line dots", dots(line.slice(-1)));
  }
  return group;
}

// Under the pointer: each named series' latest figure, and describe(index) if it has that.
function addReadout(container, { node, x, y }, series, xAxis, yAxis) {
  const cursor = svg("path", { class: "cursor" });
  const tip = html("div", { class: "tip", hidden: "" });
  const format = yAxis.format ?? brief;
  const stops = series.flatMap((one) => one.x);
  const row = (one, at) => {
    const index = one.x.findLastIndex((value) => value <= at);
    const band = one.low && `${format(one.low[index])} to ${format(one.high[index])}`;
    const figure = one.y ? format(one.y[index]) + (band ? ` (${band})` : "") : band;
    return html(
      "div",
      {},
      swatch(one.style),
      `${one.name} `,
      html("b", {}, at > one.x.at(-1) ? "ended" : figure),
      one.describe?.(index) ?? "",
    );
  };
  node.onpointermove = node.onpointerdown = (event) => {
    const pointer = event.clientX - node.getBoundingClientRect().left;
    const at = stops.reduce((a, b) =>
      Math.abs(x(a) - pointer) <= Math.abs(x(b) - pointer) ? a : b,
    );
    fill(cursor, { d: `M${x(at)} ${y.from}V${y.to}` });
    tip.replaceChildren(
      `${(xAxis.format ?? brief)(at)} ${xAxis.unit ?? ""}`,
      ...series.map((one) => row(one, at)),
    );
    tip.style.cssText =
      x(at) > x.to / 2 ? `right: ${x.to - x(at) + 24}px` : `left: ${x(at) + 10}px`;
    tip.hidden = false;
  };
  node.onpointerleave = (event) => {
    if (event.pointerType === "touch") return;
    tip.hidden = true;
    cursor.removeAttribute("d");
  };
  node.append(cursor);
  container.append(tip);
}

const figuresOf = (series) => [series.y ?? [], series.low ?? [], series.high ?? []].flat();

// Out to the next ticks.
function rounded([low, high]) {
  if (low === high) return [low, high];
  const step = tickStep(low, high, 4);
  return [Math.floor(low / step) * step, Math.ceil(high / step) * step];
}

// Fills `container` with a line chart. Axes without a span take the data's.
function chart(container, { title, series, x, y, target, height = 220 }) {
  const drawn = series.filter((one) => figuresOf(one).some(known));
  const named = drawn.filter((one) => one.name);
  if (drawn.length === 0) {
    drawings.delete(container);
    container.replaceChildren(html("p", { class: "empty" }, "No validation yet."));
    return;
  }
  const figures = [...drawn.flatMap(figuresOf), target];
  const xAxis = { span: [0, extent(drawn.flatMap((one) => one.x))[1] || 1], ...x };
  const span = extent(figures);
  const yAxis = { span: y.log ? span : rounded(span), ...y };
  container.classList.add("figure");
  responsive(container, (width) => {
    const plot = frame(width, Math.min(height, width), xAxis, yAxis, title);
    if (known(target)) {
      const at = plot.y(target);
      plot.node.append(
        svg("path", { class: "rule", d: `M${plot.x.from} ${at}H${plot.x.to}` }),
        svg("text", { x: plot.x.from + 2, y: at + (at < plot.y.from / 2 ? 13 : -5) }, "target"),
      );
    }
    plot.node.append(...drawn.map((one) => drawSeries(plot, one)));
    const legend = named.map((one) => html("span", {}, swatch(one.style), one.name));
    container.replaceChildren(plot.node);
    if (named.length === 0) return;
    if (!named[0].alone) container.prepend(html("div", { class: "legend" }, ...legend));
    addReadout(container, plot, named, xAxis, yAxis);
  });
}

const kSteps = { label: "training steps", unit: "steps" };
const kShare = { span: [0, 1], format: percent };
