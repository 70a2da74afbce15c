"""Plots learning curves: plot.py FILE.svg NOTE < {panel: {curve: [[steps, success], ...]}}"""

import json
import sys

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

# Text stays text, and the same curves give the same file.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hindsight", "font.size": 9})

panels = json.load(sys.stdin)
figure = Figure(figsize=(max(3.4 * len(panels), 5), 3.6), layout="constrained")
for index, (title, curves) in enumerate(panels.items(), start=1):
    axes = figure.add_subplot(1, len(panels), index)
    for label, points in curves.items():
        axes.step(*zip(*points, strict=True), where="post", label=label)
    axes.set(title=title, xlabel="training steps", ylim=(-0.02, 1.02), xlim=(0, None))
    axes.set_ylabel("mean success" if index == 1 else "")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False)
figure.text(1, 0, sys.argv[2], ha="right", va="bottom", color="grey", size=7)
figure.savefig(sys.argv[1], metadata={"Date": None})
