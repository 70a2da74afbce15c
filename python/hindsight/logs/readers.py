"""Reads logs from files. None is ever unpickled, and none may name code to run."""

import importlib
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from hindsight import _core
from hindsight._core import InputError
from hindsight.logs.episodes import Episodes, Rows, leaves

# Takes the share of the file that is read.
Progress = Callable[[float], None]

_REQUIRED = ("observations", "actions")
_ENDS = ("terminals", "timeouts")
_MINARI_METADATA = "metadata.json"
_HDF5_BLOCK = 1 << 18
# What the libraries raise for a file that is cut or damaged.
_DAMAGE = (OSError, ValueError, KeyError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error)


def load_episodes(path: str | os.PathLike[str], *, verbose: bool = True) -> Episodes:
    """Reads OGBench's .npz, D4RL's .hdf5, a Minari dataset's folder, or a file of `--trace`.

    Args:
        path: The file or folder.
        verbose: Show progress on standard error, where reading takes a while.
    """
    path = Path(path)
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    line = _core.StatusLine()

    def show(share: float) -> None:
        if verbose:
            line.show(share, f"reading {path.name}, {share:.0%}")

    try:
        episodes = _reader(path)(path, show)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"cannot read {path}, which may be cut or damaged: {error}") from error
    finally:
        line.clear()
    episodes.path = path.resolve()
    return episodes


def _reader(path: Path) -> Callable[[Path, Progress], Episodes]:
    if path.is_dir():
        return _read_minari
    readers = {".npz": _read_npz, ".hdf5": _read_hdf5, ".h5": _read_hdf5}
    return readers.get(path.suffix.lower(), _read_trace)


def _extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f'reading it needs {module}: pip install "hindsight-rl[{extra}]"'
        ) from None


def _wanted(names: Collection[str]) -> list[str]:
    ends = [name for name in _ENDS if name in names]
    missing = [name for name in _REQUIRED if name not in names] + ([] if ends else ["terminals"])
    if missing:
        raise InputError(f"it has no {' or '.join(missing)}, only {sorted(names)[:10]}")
    return [*_REQUIRED, *ends]


def _from_arrays(arrays: dict[str, Rows]) -> Episodes:
    if "terminals" not in arrays:
        arrays["terminals"] = arrays.pop("timeouts")
    return Episodes(**arrays)


class _Watched:
    """A file that tells how much of it is read."""

    def __init__(self, file: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._file, self._on_read = file, on_read

    def read(self, size: int) -> bytes:
        data = self._file.read(size)
        self._on_read(len(data))
        return data


def _read_npz(path: Path, show: Progress) -> Episodes:
    arrays, done = {}, 0

    def count(size: int) -> None:
        nonlocal done
        done += size
        show(done / total)

    with zipfile.ZipFile(path) as archive:
        members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
        names = _wanted(members)
        total = max(sum(members[name].file_size for name in names), 1)
        for name in names:
            with archive.open(members[name]) as file:
                watched: Any = _Watched(file, count)
                try:
                    arrays[name] = np.lib.format.read_array(watched, allow_pickle=False)
                except _DAMAGE as error:
                    raise InputError(f"{name} is no whole array of numbers: {error}") from None
    return _from_arrays(arrays)


def _read_hdf5(path: Path, show: Progress) -> Episodes:
    h5py = _extra("h5py", "hdf5")
    with h5py.File(path, "r") as file:
        if "episode_0" in file:
            raise InputError("it is a part of a Minari dataset; give that dataset's folder")
        names = _wanted([name for name in file if getattr(file.get(name), "shape", None)])
        arrays = {name: np.empty(file[name].shape, file[name].dtype) for name in names}
        total, done = max(sum(array.nbytes for array in arrays.values()), 1), 0
        for name, array in arrays.items():
            for first in range(0, len(array), _HDF5_BLOCK):
                block = array[first : first + _HDF5_BLOCK]
                block[:] = file[name][first : first + _HDF5_BLOCK]
                done += block.nbytes
                show(done / total)
    return _from_arrays(arrays)


def _read_minari(path: Path, show: Progress) -> Episodes:
    folder = path if (path / _MINARI_METADATA).exists() else path / "data"
    if not (folder / _MINARI_METADATA).exists():
        raise InputError(f"it is no Minari dataset, as it has no data/{_MINARI_METADATA}")
    # Minari would otherwise get the spaces by running the entry point that the file names.
    metadata = json.loads((folder / _MINARI_METADATA).read_bytes())
    if not {"observation_space", "action_space"} <= set(metadata):
        raise InputError(f"its {_MINARI_METADATA} states no observation_space and action_space")
    _extra("h5py", "minari")
    dataset = _extra("minari", "minari").MinariDataset(folder)

    def episodes() -> Iterator[tuple[Any, Any, Any]]:
        for done, episode in enumerate(dataset.iterate_episodes()):
            show(done / len(dataset))
            yield episode.observations, episode.actions, None

    return _joined(episodes())


def _read_trace(path: Path, show: Progress) -> Episodes:
    size = max(path.stat().st_size, 1)

    def episodes(lines: Iterable[bytes]) -> Iterator[tuple[Any, Any, Any]]:
        done = 0
        for number, line in enumerate(lines, 1):
            done += len(line)
            show(done / size)
            if line.strip():
                yield _traced_episode(line, number)

    with path.open("rb") as file:
        log = _joined(episodes(file))
    log.from_origin = True
    return log


def _traced_episode(line: bytes, number: int) -> tuple[Rows, Rows, Rows]:
    try:
        fields = json.loads(line)
        states, actions, goal = (
            np.array(fields[name], np.float32) for name in ("states", "actions", "goal")
        )
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"line {number} is not a whole episode as `hindsight eval --trace` writes it "
            f"({type(error).__name__}: {error}). Other logs must be .npz, .hdf5 or a Minari folder"
        ) from None
    if actions.size and actions.ndim == 1:
        raise InputError(f"line {number} is an episode on a grid, and only HAC learns from logs")
    if states.ndim != 2:
        raise InputError(f"line {number} has no list of states")
    return states, actions, np.tile(goal.ravel(), (len(states), 1))


def _joined(episodes: Iterable[tuple[Any, Any, Any]]) -> Episodes:
    """Of episodes with one more observation than actions, and goals or None."""
    columns: dict[tuple[Any, ...], list[Rows]] = {}
    for index, (observations, actions, goals) in enumerate(episodes):
        if not isinstance(actions, np.ndarray):
            raise InputError(f"its actions are a {type(actions).__name__}; expected arrays")
        if len(actions) == 0:
            continue
        rows = len(actions) + 1
        parts = {"observations": observations, "terminals": np.arange(rows) == rows - 1}
        parts["actions"] = np.concatenate([actions, actions[-1:]])
        for path, part in leaves(parts if goals is None else parts | {"goals": goals}):
            column = columns.setdefault(tuple(path), [])
            expected = (rows, *np.shape(column[0] if column else part)[1:])
            if np.shape(part) != expected:
                raise InputError(
                    f"the {path[0]} of episode {index} have shape {np.shape(part)}; "
                    f"expected {expected}"
                )
            column.append(part)
    if not columns:
        raise InputError("it has no steps")
    arrays: dict[Any, Any] = {}
    for path in list(columns):
        holder = arrays
        for key in path[:-1]:
            holder = holder.setdefault(key, {})
        holder[path[-1]] = np.concatenate(columns.pop(path))
    return Episodes(**arrays)
