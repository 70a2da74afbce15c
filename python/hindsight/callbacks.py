"""Callbacks that come with the package."""

import math
import os
import time
from dataclasses import asdict

from hindsight.agents import Agent, Callback
from hindsight.results import Progress, Summary


class TensorBoard(Callback):
    """Logs each validation, against the training steps. Needs `hindsight-rl[tensorboard]`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        try:
            from tensorboard.summary.writer.event_file_writer import EventFileWriter
        except ImportError as error:
            raise ImportError("this callback needs: pip install tensorboard") from error
        self._folder = os.fspath(folder)
        self._open = EventFileWriter
        self._writer: EventFileWriter | None = None

    def on_validation(self, agent: Agent, progress: Progress) -> None:
        from tensorboard.compat.proto.event_pb2 import Event

        scalars = asdict(progress)
        for level, fields in enumerate(scalars.pop("levels")):
            scalars |= {f"level_{level}/{name}": value for name, value in fields.items()}
        event = Event(step=scalars.pop("steps"), wall_time=time.time())
        for tag, value in scalars.items():
            if not math.isnan(value):
                event.summary.value.add(tag=tag, simple_value=value)
        self._writer = self._writer or self._open(self._folder)
        self._writer.add_event(event)
        self._writer.flush()

    def on_end(self, agent: Agent, summary: Summary) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None
