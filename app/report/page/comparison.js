"use strict";

const kMeasures = [
  { key: "steps", axis: kSteps },
  { key: "seconds", axis: { label: "seconds of training", unit: "s" } },
];
const kBandPoints = 150;

const failed = (seed) => hasTarget && !seed.solved;
const solvedCount = (seeds) => seeds.filter((seed) => seed.solved).length;
const ascending = (values) => values.toSorted((a, b) => a - b);

function quantile(sorted, share) {
  const position = share * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low + (high - low) * (position % 1);
}

// Straight between validations, and level after the last.
function successAt(seed, key, at) {
  const next = seed[key].findIndex((value) => value >= at);
  if (next <= 0) return seed.success.at(next);
  const share = (at - seed[key][next - 1]) / (seed[key][next] - seed[key][next - 1]);
  return seed.success[next - 1] + share * (seed.success[next] - seed.success[next - 1]);
}

// Dropping the seeds that stopped at the target would leave only the slow ones, so they keep their
// last figure. Nothing is assumed of an unsolved seed: the band ends with the first to end.
function band(arm, key) {
  const seeds = arm.seeds.filter((seed) => seed[key].length > 0);
  if (seeds.length === 0) return { x: [], y: [] };
  const stops = ascending(seeds.map((seed) => seed[key].at(-1)));
  const first = extent(seeds.map((seed) => seed[key][0]))[1];
  const unsolved = seeds.filter((seed) => !seed.solved);
  const last = extent([stops.at(-1), ...unsolved.map((seed) => seed[key].at(-1))])[0];
  const dashedFrom = stops[Math.ceil(stops.length / 2) - 1];

  const all = ascending([...new Set(seeds.flatMap((seed) => seed[key]))]);
  const stride = Math.ceil(all.length / kBandPoints);
  const x = all.filter(
    (at, index) =>
      at >= first && at <= last && (index % stride === 0 || [first, last, dashedFrom].includes(at)),
  );
  const columns = x.map((at) => ascending(seeds.map((seed) => successAt(seed, key, at))));
  const [low, y, high] = [0.25, 0.5, 0.75].map((share) =>
    columns.map((column) => quantile(column, share)),
  );
  return { x, y, low, high, dashedFrom };
}

function solvedShare(arm, key, from) {
  const stops = (seeds) => ascending(seeds.map((seed) => seed[key].at(-1)).filter(known));
  const rises = stops(arm.seeds.filter((seed) => seed.solved));
  const share = (count) => (arm.seeds.length ? count / arm.seeds.length : null);
  return {
    x: [from, ...rises.flatMap((at) => [at, at]), stops(arm.seeds).at(-1) ?? from],
    y: [0, ...rises.flatMap((_, index) => [share(index), share(index + 1)]), share(rises.length)],
    end: arm.seeds.some(failed) ? "cross" : "dot",
  };
}

function showResults() {
  const interval = ({ mean, low, high }, format) => [
    format(mean),
    " ",
    html("small", {}, known(low) ? `${format(low)} to ${format(high)}` : ""),
  ];
  const columns = [
    hasTarget && [
      "solved",
      (arm) => [
        html(
          "span",
          { class: arm.seeds.some(failed) ? "bad" : "" },
          `${solvedCount(arm.seeds)} of ${arm.seeds.length}`,
        ),
      ],
    ],
    ["final success", (arm) => [percent(arm.final)]],
    hasTarget && ["steps, median", (arm) => [compact(arm.steps.median)]],
    hasTarget && ["steps, IQM", (arm) => interval(arm.steps, compact)],
    hasTarget && ["time, median", (arm) => [duration(arm.seconds.median)]],
    hasTarget && ["time, IQM", (arm) => interval(arm.seconds, duration)],
  ].filter(Boolean);
  $("columns").append(
    ...["arm", ...columns.map(([name]) => name)].map((name) => html("th", {}, name)),
  );
  $("results").append(
    ...data.arms.map((arm, index) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, swatch(tint(index)), arm.name),
        ...columns.map(([name, cell]) => html("td", { "data-column": name }, ...cell(arm))),
      ),
    ),
  );
  $("estimates").hidden = !hasTarget;
  $("note").textContent = data.note;
}

function seedChip(seed) {
  const outcome = failed(seed) ? "failed" : seed.solved ? "solved" : "trained";
  const chip = html(
    seed.folder ? "a" : "span",
    {
      class: failed(seed) ? "bad" : "",
      title:
        `Seed ${seed.seed}: ${outcome}, ${counted(seed.steps.at(-1) ?? 0, "step")}, ` +
        `final success ${percent(seed.final)}`,
    },
    failed(seed) ? `✕ ${seed.seed}` : seed.seed,
  );
  const path = seed.folder.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return seed.folder ? fill(chip, { href: `./${path}/report.html` }) : chip;
}

// Gives the place for the arm's chart.
function addArmCard(arm, index) {
  const plot = html("div");
  const failures = arm.seeds.filter(failed).length;
  $("arms").append(
    html(
      "section",
      { class: "card" },
      html("h3", {}, swatch(tint(index)), arm.name),
      html(
        "p",
        { class: "note" },
        counted(arm.seeds.length, "seed") + (failures ? `; ${failures} failed, in red.` : "."),
      ),
      plot,
      html("div", { class: "seeds" }, ...arm.seeds.map(seedChip)),
    ),
  );
  return plot;
}

function showCharts(plots, { key, axis }, log) {
  const seeds = data.arms.flatMap((arm) => arm.seeds);
  const [low, high] = extent(seeds.flatMap((seed) => seed[key]).filter((at) => at > 0));
  const x = known(high) ? { ...axis, log, span: [log ? low : 0, high] } : { ...axis, span: [0, 1] };
  const shared = { x, y: kShare, height: 300 };
  const ofArms = (read) =>
    data.arms.map((arm, index) => ({ name: arm.name, style: tint(index), ...read(arm) }));
  chart($("curves"), {
    ...shared,
    title: "Success in validation",
    target: data.target.success,
    series: ofArms((arm) => band(arm, key)),
  });
  if (hasTarget) {
    chart($("solved"), {
      ...shared,
      title: "Seeds solved",
      series: ofArms((arm) => solvedShare(arm, key, x.span[0])),
    });
  }
  data.arms.forEach((arm, index) =>
    chart(plots[index], {
      ...shared,
      title: `Each seed of ${arm.name}`,
      height: 200,
      series: arm.seeds
        .toSorted((a, b) => failed(a) - failed(b))
        .map((seed) => ({
          x: seed[key],
          y: seed.success,
          look: failed(seed) ? "" : "thin",
          ...(failed(seed)
            ? { style: "--c: var(--bad)", end: "cross" }
            : { style: tint(index), end: "dot" }),
        })),
    }),
  );
}

function showComparison() {
  const seeds = data.arms.flatMap((arm) => arm.seeds);
  const runs = counted(seeds.length, "run");
  showHeader(
    hasTarget ? `${solvedCount(seeds)} of ${runs} solved` : runs,
    seeds.some(failed) ? "bad" : hasTarget && seeds.length ? "good" : "",
    targetText(),
  );
  showResults();
  showOptions();
  $("solved-card").hidden = !hasTarget;

  const plots = data.arms.map(addArmCard);
  // Arms that differ tenfold cannot share a linear axis.
  const [soonest, latest] = extent(
    data.arms.map((arm) => extent(arm.seeds.map((seed) => seed.steps.at(-1)))[1]),
  );
  let measure = kMeasures[0];
  let log = latest > 10 * soonest;
  choices(
    $("measure"),
    kMeasures.map(({ key }) => [key]),
    0,
    (index) => showCharts(plots, (measure = kMeasures[index]), log),
  );
  choices($("spacing"), [["linear"], ["log"]], Number(log), (index) =>
    showCharts(plots, measure, (log = index === 1)),
  );
}

showComparison();
