"""The `hindsight` command. It stands apart from the package, whose imports of NumPy and Gymnasium
would take longer than many a run."""

import sys
from contextlib import redirect_stdout
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

_CORE = "hindsight._core"


def main() -> int:
    core = sys.modules.get(_CORE) or _load_core()
    # What an environment prints must not break into the JSON that the core writes.
    with redirect_stdout(sys.stderr):
        return int(core.command_line(sys.argv[1:]))


def _load_core() -> ModuleType:
    package = find_spec("hindsight")
    spec = package and PathFinder.find_spec(_CORE, package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise SystemExit("hindsight: the package is incomplete; install hindsight-rl again")
    # A gym: task imports the rest of the package, which must find this one.
    core = sys.modules[_CORE] = module_from_spec(spec)
    spec.loader.exec_module(core)
    return core
