"""Keyword arguments as the text that the core's option table reads."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from hindsight._core import InputError


def text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool | np.bool_ | None) else str(value)


def as_text(options: Mapping[str, object]) -> list[tuple[str, str]]:
    """None leaves an option at its default, except that it stands for no target."""
    return [
        (name, text(value))
        for name, value in options.items()
        if value is not None or name == "target_success"
    ]


def whole(value: object, name: str, least: int, most: int) -> int:
    """A count that does not pass through the option table. As there, 1e3 is a whole number."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number: Any = value
        if least <= number <= most and number == int(number):
            return int(number)
    raise InputError(f"{name} is {value!r}; expected a whole number in [{least}, {most}]")
