"use strict";

const kMoveKinds = ["known", "failed", "blocked"];
const kGrowthSlices = 100;

// The table's squares and moves, in the coordinates of its one or two axes.
function unpackGraph(packed) {
  const { axes, units, unitsInCell } = packed;
  const scaled = (point) => units.map((unit, axis) => point[axis] * unit);
  const rows = (list, size) =>
    range(list.length / size).map((row) => list.slice(row * size, (row + 1) * size));

  let step = 0;
  const squares = rows(packed.squares, 4).map(([x, y, side, wait]) => ({
    point: scaled([x + 0.5, y + 0.5]),
    corners: [0, side].map((far) => scaled([(x & -side) + far, (y & -side) + far])),
    step: (step += wait),
    moves: [],
  }));
  for (const kind of kMoveKinds) {
    let index = 0;
    for (const [skip, ...way] of rows(packed[kind], 3)) {
      squares[(index += skip)].moves.push({ kind, way: scaled(way) });
    }
  }
  return { axes, squares, cell: scaled([unitsInCell, unitsInCell]), lastStep: step };
}

// Null unless there is a table, and something to draw it on.
const graph = data.graph?.axes.length ? unpackGraph(data.graph) : null;

const onAxes = (point) => graph.axes.map((track) => point[track]);

// The map; or else a plot that holds the table, and the episode if one is given.
function graphView(width, height, episode) {
  if (data.map) return mapView(data.map, width, height);
  const points = [
    ...graph.squares.flatMap((square) => square.corners),
    ...(episode ? [episode.goal, ...episode.goals, ...episode.states].map(onAxes) : []),
  ];
  const tracks = onAxes(data.tracks);
  const spans = tracks.map(({ turn }, axis) => {
    if (turn) return [-turn / 2, turn / 2];
    return points.length ? extent(points.map((point) => point[axis])) : [0, 1];
  });
  return planeView(tracks, spans, width, height);
}

// A table's angles run from 0 to 2π and a plot's from −π to π, so they are drawn twice.
function placings({ place }) {
  let turns = [[0, 0]];
  onAxes(data.tracks).forEach(({ turn }, axis) => {
    if (turn) turns = turns.flatMap((shift) => [shift, shift.with(axis, turn)]);
  });
  return turns.map((turn) => (point) => place(point.map((value, axis) => value - turn[axis])));
}

function cellPixels({ place }) {
  const [from, to] = [place(graph.cell.map(() => 0)), place(graph.cell)];
  return Math.min(...graph.axes.map((_, axis) => Math.abs(to[axis] - from[axis])));
}

// Each square less a margin of `gap` pixels. With one axis it spans the plot's height.
function squaresPath(squares, view, gap = 0) {
  const shape = (place, { corners: [[left, bottom = 0], [right, top = 1]] }) => {
    const [[x0, y0], [x1, y1]] = [place([left, bottom]), place([right, top])];
    const [from, to] = [pair([x0 + gap, y0 - gap]), pair([x1 - gap, y1 + gap])];
    return `M${from}L${pair([x1 - gap, y0 - gap])}L${to}L${pair([x0 + gap, y1 + gap])}z`;
  };
  return placings(view)
    .flatMap((place) => squares.map((square) => shape(place, square)))
    .join("");
}

// A move that fails is drawn only part of its way, to show which end it starts from.
function movesPath(squares, view, kind) {
  const share = kind === "known" ? 1 : 0.45;
  const lines = squares.flatMap(({ point, moves }) =>
    moves
      .filter((move) => move.kind === kind)
      .map(({ way }) => [point, point.map((value, axis) => value + share * way[axis])]),
  );
  return placings(view)
    .flatMap((place) => lines.map((line) => polyline(line.map(place))))
    .join("");
}

// Puts the graph into a view, and gives show(slice), which hides all that was found later.
function drawGraph(view) {
  const pixels = cellPixels(view);
  const slices = range(kGrowthSlices + 1).map(() => []);
  for (const square of graph.squares) {
    slices[Math.ceil((kGrowthSlices * square.step) / (graph.lastStep || 1))].push(square);
  }
  const layer = (name, path) =>
    svg(
      "g",
      { class: `graph ${name}`, "stroke-width": clamp(pixels / 14, 0.6, 1.5) },
      ...slices.map((squares) => svg("path", { d: path(squares) })),
    );
  const cells = layer("cells", (squares) => squaresPath(squares, view, pixels > 8 ? 0.5 : 0));
  const moves = kMoveKinds.map((kind) => layer(kind, (squares) => movesPath(squares, view, kind)));
  view.world.prepend(cells);
  view.world.append(...moves);
  return (last) => {
    for (const { children } of [cells, ...moves]) {
      [...children].forEach((path, slice) => (path.style.display = slice > last ? "none" : ""));
    }
  };
}

// Puts the planned route into a view, and gives show(frame, here), where `here` is the body.
function drawRoute({ world, place }, { routes }) {
  const style = tint(data.levels - 1);
  const line = world.appendChild(svg("path", { id: "route", class: "line", style }));
  const points = routes.points.map(onAxes);
  const tracks = onAxes(data.tracks);
  return (frame, here) => {
    const ahead = [here];
    for (let stop = routes.next[routes.first[frame]]; stop >= 0; stop = routes.next[stop]) {
      ahead.push(points[stop]);
    }
    fill(line, { d: wrappedLine(ahead, tracks, place) });
  };
}

// For the player, where there is no map.
function graphPanel(episode, width) {
  const view = graphView(width, 360, episode);
  const { node, world, place } = view;
  fill(node, { "aria-label": "The agent and its route on the table" });
  drawGraph(view);
  const showRoute = drawRoute(view, episode);
  const states = episode.states.map(onAxes);
  const trail = svg("path", { class: "line", style: tint(0) });
  const body = svg("circle", { id: "body", class: "pin", style: tint(0), r: 5.5 });
  world.append(trail);
  const goalFlag = flag([0, 0]);
  node.append(body, goalFlag);
  const show = ({ frame }) => {
    moveTo(goalFlag, place(onAxes(goalAt(episode, frame))));
    showRoute(frame, states[frame]);
    fill(trail, { d: wrappedLine(states.slice(0, frame + 1), onAxes(data.tracks), place) });
    moveTo(body, place(states[frame]));
  };
  return { node, show };
}

function graphNote() {
  const { cells, dimensions } = data.graph;
  if (!graph) return "It is not drawn: none of its coordinates is among the goal's first eight.";
  if (cells === 0) return "It has no cells yet, since it has not been trained.";
  const names = onAxes(data.tracks).map((track) => track.name);
  const size = `It has ${counted(cells, "cell")}.`;
  if (dimensions > names.length) {
    return (
      `${size} They have ${dimensions} coordinates, and are drawn on ${names.join(" and ")}; ` +
      "a square stands for all that differ only in the others."
    );
  }
  const merged = graph.squares.length < cells;
  return merged ? `${size} That is too many to draw, so neighbours share a square.` : size;
}

function showGrowth() {
  $("growth").hidden = !data.graph;
  if (!data.graph) return;
  $("growth-note").textContent = graphNote();
  $("growth-drawing").hidden = !graph?.squares.length;
  if ($("growth-drawing").hidden) return;

  let showSlices;
  const transport = new Transport($("grow"), $("growth-slider"), (time) => {
    const slice = Math.floor(time);
    showSlices(slice);
    $("growth-clock").textContent =
      `step ${clockText((graph.lastStep * slice) / kGrowthSlices, graph.lastStep)}`;
  });
  transport.load(kGrowthSlices, 8);
  responsive($("graph"), (width) => {
    const view = graphView(width, clamp(4 * Math.sqrt(2 * graph.squares.length), 520, 900));
    showSlices = drawGraph(view);
    $("graph").replaceChildren(fill(view.node, { "aria-label": "The table's cells and moves" }));
    transport.seek();
  });
}
