"""Keyword arguments as the words of a command line, so that one parser serves both."""

import json
import os
from collections.abc import Iterable, Mapping

FilePath = str | os.PathLike[str]

_REPEATED = {"maps", "set"}  # given once for each item, and not as a list with commas


def command_words(operand: FilePath, options: Mapping[str, object]) -> list[bytes]:
    """`max_rounds=5` is --max-rounds=5 and `from_` is --from. True is a switch; None is absent."""
    words = []
    for key, value in options.items():
        flag = "--" + key.rstrip("_").replace("_", "-")
        if flag == "--help":
            raise TypeError("there is no option 'help'; the program's --help lists the options")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [f"{flag}={text}" for text in _texts(key, value)]
    return [os.fsencode(word) for word in (*words, "--", operand)]


def _texts(key: str, value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={_toml(item)}" for name, item in value.items()]
    if key in _REPEATED and isinstance(value, (list, tuple)):
        return [_text(item) for item in value]
    return [_text(value)]


def _toml(value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return str(value).lower()


def _text(value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ",".join(map(_text, value))
    return str(value)
