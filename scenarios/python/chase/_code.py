"""What a hunter or a prey is made of: its class, and all that its code can reach.

This reads the live objects and not their files, since a notebook's classes have none, and a file
may have been edited since it was imported.
"""

import argparse
import collections
import copyreg
import ctypes
import dis
import functools
import hashlib
import importlib.util
import os
import random
import re
import site
import sys
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import numpy as np

_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))

# Their states differ from one process to the next, unless they are seeded.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)

# What Python notes of a class or a module, which has no bearing on what they do.
_NOTES = frozenset("""__annotations__ __builtins__ __cached__ __dict__ __doc__ __file__
    __firstlineno__ __loader__ __module__ __path__ __slotnames__ __spec__ __warningregistry__
    __weakref__ _abc_impl""".split())


def code_hash(agent: type, parameters: object) -> str:
    """Changes with anything that the class may run or read, but not with comments or layout."""
    digest = hashlib.sha256()
    hash_of = functools.cache(_Files.hash)
    for item in _Walk(agent).through([agent, parameters]):
        if isinstance(item, _Files):
            item = hash_of(item)
        data = item if isinstance(item, bytes) else ascii(item).encode()
        if isinstance(item, str):
            data += "".join(hash_of(file) for file in _files_named(item, agent)).encode()
        digest.update(b"%s %d %b" % (type(item).__name__.encode(), len(data), data))
    return digest.hexdigest()


def _files_named(text: str, agent: type) -> list["_Files"]:
    """The data, such as weights, that some text of the code may stand for."""
    if os.path.splitext(text)[1] in ("", ".py", ".log"):
        return []
    source = getattr(sys.modules.get(agent.__module__), "__file__", None) or ""
    places = text, os.path.join(os.path.dirname(source), text)
    return [_Files(place) for place in places if os.path.isfile(place)][:1]


def late_names(agent: type) -> set[str]:
    """The names that the class's code may use outside a constructor."""
    walk = _Walk(agent, with_data=False)
    collections.deque(walk.through([agent]), maxlen=0)
    return walk.late_names


@dataclass(frozen=True)
class _Files:
    """Code that is known by its files: a compiled library, or an installed package."""

    place: str

    def hash(self) -> str:
        digest = hashlib.sha256()
        place = Path(self.place)
        for file in sorted(place.rglob("*.py")) if self.place and place.is_dir() else [place]:
            digest.update(file.read_bytes() if file.is_file() else file.name.encode())
        return digest.hexdigest()


class _Walk:
    """Takes objects apart, breadth first, into plain values and files."""

    def __init__(self, agent: type, with_data: bool = True) -> None:
        self.home = agent.__module__.partition(".")[0]
        self.with_data = with_data  # without, it passes over what may be large
        self.late_names: set[str] = set()

    def through(self, roots: list[object]) -> Iterator[object]:
        queue = collections.deque(roots)
        seen: dict[int, tuple[int, object]] = {}  # with the object, so that its id stays its own
        while queue:
            item = queue.popleft()
            if type(item) in _PLAIN or type(item) is _Files:
                yield item
            elif id(item) in seen:
                yield f"again {seen[id(item)][0]}"
            else:
                # Whether equal constants are one object depends on how they were loaded.
                if type(item) not in (tuple, frozenset, types.CodeType):
                    seen[id(item)] = len(seen), item
                parts = self.parts_of(item)
                yield f"{type(item).__name__} of {len(parts)}"
                if self.with_data or len(parts) <= 1000:
                    queue.extend(parts)

    def parts_of(self, item: Any) -> list[object]:
        kind = type(item)
        if issubclass(kind, PurePath):
            return [str(item)]
        if kind in (tuple, list):
            return list(item)
        if kind in (dict, types.MappingProxyType):
            return list(item.items())
        if issubclass(kind, (set, frozenset)):
            return [kind, *sorted(item, key=lambda part: re.sub("0x[0-9a-f]+", "", repr(part)))]
        if issubclass(kind, types.CodeType):
            if item.co_name != "__init__":
                self.late_names.update(item.co_names)
            return [item.co_code, item.co_consts, item.co_names, item.co_varnames, item.co_argcount,
                    item.co_kwonlyargcount, item.co_flags, getattr(item, "co_exceptiontable", b"")]
        if issubclass(kind, types.FunctionType):
            return self.parts_of_function(item)
        if issubclass(kind, types.ModuleType):
            return self.library(item.__name__) or _members(vars(item))
        if issubclass(kind, type):
            # A class that abc or types has made may bear their name, and not its author's.
            if _is_importable(item) and (library := self.library(item.__module__)):
                return [item.__qualname__, *library]
            return [item.__name__, kind, item.__bases__, *_members(vars(item))]
        return [kind, *self.state_of(item)]

    def parts_of_function(self, function: types.FunctionType) -> list[object]:
        # A library's decorator holds the user's function in its closure.
        held: list[object] = []
        for cell in function.__closure__ or ():
            try:
                held.append(cell.cell_contents)
            except ValueError:
                held.append("unbound")
        space = function.__globals__
        if library := self.library(space.get("__name__", "")):
            return [function.__qualname__, *library, *held]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, vars(function),
                *held, *self.used_by(function.__code__, space)]

    def used_by(self, code: types.CodeType, space: dict[str, Any]) -> Iterator[object]:
        """The globals that the code names, and the modules that it imports as it runs."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for place, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in space:
                yield step.argval, self.narrowed(space[step.argval], steps[place + 1])
            elif step.opname == "LOAD_GLOBAL" and step.argval in ("globals", "eval", "exec"):
                yield {name: space[name] for name in sorted(space) if not name.startswith("_")}
            elif step.opname == "IMPORT_NAME":
                level, names = steps[place - 2].argval, steps[place - 1].argval
                yield self.imported(step.argval, space, names, level)
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                yield from self.used_by(constant, space)
            elif isinstance(constant, str) and {"import_module", "__import__"} & {*code.co_names}:
                yield self.imported(constant, space, (), 0)

    def narrowed(self, value: Any, use: dis.Instruction) -> object:
        """Of `helper.score` or `options.depth`, only the part after the dot."""
        own_module = isinstance(value, types.ModuleType) and not self.library(value.__name__)
        if own_module or type(value) in (argparse.Namespace, types.SimpleNamespace):
            if use.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                return vars(value).get(use.argval, value)
        return value

    def imported(self, name: str, space: dict[str, Any], names: Any, level: int) -> object:
        try:
            library = self.library(name) if level == 0 else []
            return library or __import__(name, space, None, names, level)
        except Exception:  # the agent will meet it too, if it gets that far
            return None

    def state_of(self, item: Any) -> list[object]:
        kind = type(item)
        if issubclass(kind, _GENERATORS):
            return []
        if issubclass(kind, property):
            return [item.fget, item.fset, item.fdel]
        if issubclass(kind, (staticmethod, classmethod)):
            return [item.__func__]
        if issubclass(kind, types.MethodType):
            return [item.__func__, item.__self__]
        if issubclass(kind, ctypes.CDLL):
            return [_Files(item._name or "")]
        if issubclass(kind, ctypes._CFuncPtr):  # type: ignore[attr-defined]
            return [getattr(item, "__name__", None), item._objects]
        try:
            attributes = object.__getattribute__(item, "__dict__")
        except AttributeError:
            attributes = {}
        if "__wrapped__" in attributes:  # a cache or a compiler, whose contents come and go
            return [attributes["__wrapped__"]]
        if not self.with_data:
            return [item.func] if kind is functools.partial else _members(attributes)
        try:
            reduce = copyreg.dispatch_table.get(kind)
            state: Any = reduce(item) if reduce else item.__reduce_ex__(4)
        except Exception:  # as from a lock, a file or a database
            return _members(attributes)
        if isinstance(state, str):  # a global, such as a compiled function
            return [state, sys.modules.get(getattr(item, "__module__", None) or "")]
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def library(self, module: str) -> list[object]:
        """What stands for a module that is not taken apart. Empty for the user's Python."""
        top = module.partition(".")[0]
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        if top == "chase":
            return [module]
        compiled = [file] if file.endswith(".so") else []
        places = _places_of(top)
        if top in sys.stdlib_module_names and all(map(_is_standard, places)):
            return [module]
        if top in (self.home, "__main__"):
            places = ()
        installed = (*site.getsitepackages(), site.getusersitepackages())
        files = compiled + [place for place in places if place.startswith(installed)]
        return [module, *map(_Files, files)] if files else []


def _members(space: Mapping[str, object]) -> list[object]:
    return [(name, space[name]) for name in sorted(space, key=str) if name not in _NOTES]


def _is_importable(kind: type) -> bool:
    """Whether it is what its name says. No class that is written in C can be anything else."""
    written_in_python = any(isinstance(part, types.FunctionType)
                            for base in kind.__mro__ for part in vars(base).values())
    named: object = sys.modules.get(kind.__module__)
    for name in kind.__qualname__.split("."):
        named = getattr(named, name, None)
    return named is kind or not written_in_python


def _is_standard(place: str) -> bool:
    return place.startswith(str(Path(random.__file__).parent))


def _places_of(package: str) -> tuple[str, ...]:
    """Its folders or its file, found without importing it."""
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return ()
    if spec is None:
        return ()
    if spec.submodule_search_locations:
        return tuple(spec.submodule_search_locations)
    return (spec.origin,) if spec.has_location and spec.origin else ()
