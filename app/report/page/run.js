"use strict";

function showSummary() {
  const { solved, interrupted, seed, steps, episodes, unstable, seconds, success, pathRatio } =
    data.summary;
  const [badge, mood] = solved
    ? ["Target reached", "good"]
    : interrupted
      ? ["Interrupted", ""]
      : data.history.steps.length === 0
        ? ["Not validated yet", ""]
        : hasTarget
          ? ["Target not reached", "bad"]
          : ["Trained", ""];
  showHeader(
    badge,
    mood,
    `${data.hiro ? "HIRO" : counted(data.levels, "level")}, seed ${seed}. ${targetText()}`,
  );

  const figures = [
    ["test success", percent(success)],
    known(pathRatio) && ["path ÷ shortest", pathRatio.toFixed(2)],
    ["training steps", compact(steps)],
    ["episodes", compact(episodes)],
    unstable > 0 && ["unstable episodes", compact(unstable)],
    ["training time", duration(seconds)],
  ];
  $("figures").append(
    ...figures
      .filter(Boolean)
      .map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
  );
}

function showCurve() {
  const { steps, success, episodes, pathRatio } = data.history;
  const line = { x: steps, style: tint(0), end: "dot", alone: true };
  const describe = (index) => ` of ${counted(episodes[index], "episode")}`;
  $("paths").hidden = !pathRatio.some(known);
  chart($("curve"), {
    title: "Success in validation",
    x: kSteps,
    y: kShare,
    target: data.target.success,
    height: $("paths").hidden ? 420 : 240,
    series: [{ ...line, name: "success", y: success, describe }],
  });
  if ($("paths").hidden) return;
  chart($("path-ratio"), {
    title: "Path ratio",
    x: kSteps,
    target: data.target.pathRatio,
    height: 150,
    y: { span: [1, Math.ceil(2 * extent([...pathRatio, 1.5])[1]) / 2] },
    series: [{ ...line, name: "path ÷ shortest", y: pathRatio }],
  });
}

function showLevels() {
  const { steps, levels } = data.history;
  const losses = levels.flatMap((level) => level.criticLoss).filter(known);
  const charts = [
    ["reached", kShare, (level) => ({ y: data.hiro ? [] : level.reached })],
    ["failed", kShare, (level) => ({ y: level.failed })],
    ["q", {}, (level) => ({ low: level.lowestQ, high: level.highestQ })],
    ["critic", { log: losses.every((loss) => loss > 0) }, (level) => ({ y: level.criticLoss })],
    ["actor", {}, (level) => ({ y: level.actorLoss })],
  ]
    .map(([id, y, read]) => {
      const series = levels.map((level, index) => ({
        name: `level ${index}`,
        style: tint(index),
        x: steps,
        ...read(level),
      }));
      const card = $(id).parentElement;
      card.hidden = !series.flatMap(figuresOf).some(known);
      return { id, card, series, y };
    })
    .filter(({ card }) => !card.hidden);

  if (data.table) {
    $("critic-name").textContent = "Change in values";
    $("critic-note").textContent =
      "The mean square of how far learning moves the table's values. " +
      "It jumps when new ways are found, and falls toward zero as the table settles.";
  }

  // Only now do the cards have their widths.
  $("levels").hidden = charts.length === 0;
  for (const { id, card, series, y } of charts) {
    chart($(id), {
      title: card.querySelector("h3").textContent,
      series,
      x: kSteps,
      y,
      height: 190,
    });
  }
}

showSummary();
showPlayer();
showCurve();
showLevels();
showOptions();
