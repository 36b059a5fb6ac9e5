"""Keyword arguments as the command's flags."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

File = str | os.PathLike[str]


class Inputs(TypedDict, total=False):
    """The flags that describe a run. `set` is `--set`, and `properties` is `-D`."""

    config: File | Sequence[File]
    hosts: File | Sequence[File]
    trace: File | Sequence[File]
    outages: File
    policy: str
    set: Mapping[str, object]
    properties: Mapping[str, object]
    step: str | float
    timezone: str


def text_of(value: object) -> str:
    """As a setting is written; lists and mappings as YAML, of which JSON is a part."""
    return json.dumps(value, default=str) if isinstance(value, bool | list | tuple | dict) else str(value)


def flags(name: str, values: object) -> list[str]:
    """The flag once for each value, and for a mapping once for each NAME=VALUE."""
    if isinstance(values, Mapping):
        values = [f"{key}={text_of(value)}" for key, value in values.items()]
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [] if values is None else [values]
    return [f"{name}{'=' if name.startswith('--') else ''}{value}" for value in values]


def input_words(scenario: File | None, inputs: Inputs) -> list[str]:
    for name in inputs.keys() - Inputs.__optional_keys__:
        raise TypeError(f"there is no argument '{name}'; inputs are {', '.join(Inputs.__annotations__)}")
    words = [
        word for name, value in inputs.items() for word in flags("-D" if name == "properties" else f"--{name}", value)
    ]
    return words if scenario is None else [*words, "--", os.fspath(scenario)]
