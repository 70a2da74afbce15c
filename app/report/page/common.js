"use strict";

// In the data, null is a figure that is not known and "never" one that is infinite.
const data = JSON.parse(document.getElementById("data").textContent);
const known = Number.isFinite;
const $ = (id) => document.getElementById(id);

// Strings among the children become text nodes. Nothing here ever parses markup.
function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tint = (index) => `--c: var(--c${index % 8})`;
const swatch = (style) => html("i", { class: "swatch", style });

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const range = (count) => Array.from({ length: count }, (_, index) => index);
const extent = (values) =>
  values
    .filter(known)
    .reduce(
      ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
      [Infinity, -Infinity],
    );

function formatter(options) {
  const { format } = new Intl.NumberFormat("en", options);
  return (value) =>
    known(value)
      ? format(value + 0)
          .replace("-", "−")
          .replace("K", "k")
      : (value ?? "–");
}
const whole = formatter({ maximumFractionDigits: 0 });
const decimal = formatter({ maximumSignificantDigits: 3 });
const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
const scientific = formatter({ notation: "scientific", maximumSignificantDigits: 2 });
const percent = formatter({ style: "percent", maximumFractionDigits: 1 });
const brief = (value) => (value && Math.abs(value) < 1e-3 ? scientific : compact)(value);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  if (!known(seconds)) return decimal(seconds);
  if (seconds < 1) return `${decimal(1000 * seconds)} ms`;
  return seconds < 600 ? `${decimal(seconds)} s` : `${decimal(seconds / 60)} min`;
}

// Drawings are made in pixels, so that their text keeps its size on a phone. Calls draw(width) now
// and when the page's width changes.
const drawings = new Map();
function responsive(node, draw) {
  drawings.set(node, draw);
  draw(node.clientWidth);
}
let pageWidth = document.body.clientWidth;
new ResizeObserver(() =>
  requestAnimationFrame(() => {
    if (pageWidth === document.body.clientWidth) return;
    pageWidth = document.body.clientWidth;
    for (const [node, draw] of drawings) draw(node.clientWidth);
  }),
).observe(document.body);

// A row of buttons, one of them pressed. Each label is a list of children.
function choices(node, labels, first, choose) {
  const buttons = labels.map((label) => html("button", {}, ...label));
  const press = (chosen) => {
    buttons.forEach((button, index) => fill(button, { "aria-pressed": index === chosen }));
    choose(chosen);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => press(index)));
  node.append(...buttons);
  press(first);
}

const hasTarget = known(data.target.success);

function targetText() {
  const { success, pathRatio } = data.target;
  const paths = known(pathRatio) ? `, on paths at most ${decimal(pathRatio)} × the shortest` : "";
  return hasTarget
    ? `The target is ${percent(success)} success${paths}.`
    : "Trained without a target.";
}

function showHeader(badge, mood, verdict) {
  document.title = `${data.title} · Hindsight`;
  $("title").textContent = data.title;
  fill($("badge"), { class: `badge ${mood}` }, [badge]);
  $("verdict").textContent = verdict;
}

function showOptions() {
  $("options-card").hidden = data.options.length === 0;
  $("options").append(
    ...data.options.map(([name, value, help]) =>
      html(
        "div",
        {},
        html("dt", {}, name),
        html("dd", {}, value),
        html("dd", { class: "help" }, help),
      ),
    ),
  );
}
