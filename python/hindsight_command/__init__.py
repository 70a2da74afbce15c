"""The `hindsight` command. It stands apart from the package, whose imports of NumPy and Gymnasium
would take longer than many a run."""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


def main() -> int:
    package = find_spec("hindsight")
    spec = package and PathFinder.find_spec("hindsight._core", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise SystemExit("hindsight: the package is incomplete; install hindsight-rl again")
    core = module_from_spec(spec)
    spec.loader.exec_module(core)
    return int(core.command_line(sys.argv[1:]))
