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
  const tracks = data.tracks.slice(0, values.rows > 1 ? 2 : 1);
  const spans = [
    [left, right],
    [bottom, top],
  ];
  const { node, world, place, box } = planeView(tracks, spans, width, 420);
  world.append(valueImage(values, true, box));
  const d = wrappedLine(states, tracks, place);
  if (tracks.length > 1) world.append(svg("path", { class: "line", d }));
  node.append(flag(place(goal.slice(0, tracks.length))));
  return node;
}

function valuesOfCells(episode, width) {
  const view = graphView(width, 420, episode);
  const { node, world, place } = view;
  const { shades } = episode.values;
  for (const shade of new Set(shades)) {
    const [red, green, blue, alpha] = shadeColour(shade);
    const squares = graph.squares.filter((_, index) => shades[index] === shade);
    const fill = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
    world.prepend(svg("path", { class: "shade", fill, d: squaresPath(squares, view) }));
  }
  const d = wrappedLine(episode.states.map(onAxes), onAxes(data.tracks), place);
  if (graph.axes.length > 1) world.append(svg("path", { class: "line", d }));
  node.append(flag(place(onAxes(episode.goal))));
  return node;
}

function valuesNote() {
  if (data.graph) {
    const shared = graph.squares.length < data.graph.cells;
    return (
      "A value is minus the cost of the cheapest route: its length in cells, and more where " +
      "moves have failed. Places that the body has never been in are blank." +
      (shared ? " A square shows the best of its cells." : "")
    );
  }
  if (!data.discrete) return "Any other numbers of the state are as at the episode's start.";
  return data.map ? "" : "The states are laid out in rows, by number.";
}

function showValues(episode) {
  const { values } = episode;
  $("values-card").hidden = !values?.shades;
  if (!values?.shades) return;
  const withoutMap = data.discrete ? valuesByNumber : valuesOverGoals;
  const draw = graph ? valuesOfCells : data.map ? valuesOnMap : withoutMap;
  responsive($("values"), (width) =>
    $("values").replaceChildren(fill(draw(episode, width), { "aria-label": "Learned values" })),
  );
  $("values-note").textContent = valuesNote();
  $("scale").hidden = !(values.lowest < values.highest);
  $("lowest").textContent = decimal(values.lowest);
  $("highest").textContent = decimal(values.highest);
  $("ramp").style.background = `linear-gradient(90deg, ${kRamp.map((rgb) => `rgb(${rgb})`)})`;
  $("unlearned").hidden = !values.shades.includes("?");
}
