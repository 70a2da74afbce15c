"""Keyword arguments as the text that the core's option table reads."""

from collections.abc import Mapping

import numpy as np


def text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def as_text(options: Mapping[str, object]) -> list[tuple[str, str]]:
    """None leaves an option at its default, except that it stands for no target."""
    return [
        (name, "none" if value is None else text(value))
        for name, value in options.items()
        if value is not None or name == "target_success"
    ]
