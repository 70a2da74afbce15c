"use strict";

// Lightness rises all the way, so the ramp also reads in grey.
const kRamp = [
  [30, 27, 75],
  [49, 76, 150],
  [33, 139, 160],
  [96, 196, 150],
  [250, 238, 160],
];
const kShades = "abcdefghijklmnopqrstuvwxyz";

function shadeColour(shade) {
  if (shade === " ") return [0, 0, 0, 0];
  if (shade === "?") return [128, 128, 128, 110];
  const position = (kShades.indexOf(shade) / (kShades.length - 1)) * (kRamp.length - 1);
  const below = Math.min(Math.floor(position), kRamp.length - 2);
  const mix = (value, channel) => value + (kRamp[below + 1][channel] - value) * (position - below);
  return [...kRamp[below].map(mix), 255];
}

function valueImage({ columns, rows, shades }, upwards, box) {
  const pixels = new ImageData(columns, rows);
  [...shades].forEach((shade, index) => {
    const row = Math.floor(index / columns);
    const line = upwards ? rows - 1 - row : row;
    pixels.data.set(shadeColour(shade), 4 * (line * columns + (index % columns)));
  });
  const canvas = html("canvas", { width: columns, height: rows });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return svg("image", { href: canvas.toDataURL(), preserveAspectRatio: "none", ...box });
}

function valuesOnMap({ values, states, goal }, width) {
  const { node, world, place, size } = mapView(data.map, width, 400);
  world.prepend(valueImage(values, !data.map.grid, { width: size[0], height: size[1] }));
  world.querySelector(".gridline")?.remove();
  world.append(svg("path", { class: "line", d: polyline(states.map(place)) }), flag(place(goal)));
  return node;
}

function valuesByNumber({ values, goal }, width) {
  const { columns, area, shades } = values;
  const table = { grid: true, bounds: area, walls: [], holes: [] };
  const { node, world, place, unit, size } = mapView(table, width, 400);
  const centre = (state) => place([state % columns, Math.floor(state / columns)]);
  world.append(valueImage(values, false, { width: size[0], height: size[1] }));
  for (const state of range(unit >= 24 ? shades.trimEnd().length : 0)) {
    const [x, y] = centre(state);
    world.append(svg("text", { class: "number", x, y: y + 8 }, String(state)));
  }
  world.append(flag(centre(goal[0])));
  return node;
}

function valuesOverGoals({ values, states, goal }, width) {
  const [left, bottom, right, top] = values.area;
  const plane = values.rows > 1;
  const { node, x, y } = frame(
    width,
    plane ? Math.min(width, 420) : 100,
    { span: [left, right], label: data.tracks[0].name },
    plane
      ? { span: [bottom, top], label: data.tracks[1].name }
      : { span: [0, 1], format: () => "" },
  );
  const place = (point) => [x(point[0]), y(plane ? point[1] : 0.3)];
  const box = { x: x.from, y: y.to, width: x.to - x.from, height: y.from - y.to };
  node.append(valueImage(values, true, box));
  if (plane) {
    const d = wrappedLine(states, data.tracks.slice(0, 2), place);
    const clipped = { ...box, viewBox: Object.values(box).join(" "), style: "overflow: hidden" };
    node.append(svg("svg", clipped, svg("path", { class: "line", d })));
  }
  node.append(flag(place(goal)));
  return node;
}

function showValues(episode) {
  const { values } = episode;
  $("values-card").hidden = !values;
  if (!values) return;
  const draw = data.map ? valuesOnMap : data.table ? valuesByNumber : valuesOverGoals;
  responsive($("values"), (width) =>
    $("values").replaceChildren(fill(draw(episode, width), { "aria-label": "Learned values" })),
  );
  $("values-note").textContent = !data.table
    ? "Any other numbers of the state are as at the episode's start."
    : data.map
      ? ""
      : "The states are laid out in rows, by number.";
  $("scale").hidden = !(values.lowest < values.highest);
  $("lowest").textContent = decimal(values.lowest);
  $("highest").textContent = decimal(values.highest);
  $("ramp").style.background = `linear-gradient(90deg, ${kRamp.map((rgb) => `rgb(${rgb})`)})`;
  $("unlearned").hidden = !values.shades.includes("?");
}
