"""The type stubs, against the module that was built."""

import ast
import contextlib
import re
from pathlib import Path

import pytest

import chase
from chase import _core

STUBS = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())


def declared(body):
    """The public names in a stub's body, each with its statements: several for overloads."""
    names = {}
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.setdefault(node.name, []).append(node)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            names.setdefault(target.id, []).append(node)
    return {name: nodes for name, nodes in names.items() if name[0] != "_" or name == "__init__"}


def scopes():
    yield _core, declared(STUBS.body)
    for node in STUBS.body:
        if isinstance(node, ast.ClassDef):
            yield getattr(_core, node.name), declared(node.body)


def shape(arguments):
    """Names, kinds and defaults, without the types."""
    for argument in arguments.args + arguments.kwonlyargs:
        argument.annotation = None
    return ast.unparse(arguments)


def true_shapes(function, name):
    """From the signatures that pybind11 writes into a docstring, one for each overload."""
    signatures = re.findall(rf"^(?:\d\. )?{name}\((.*)\) -> ", function.__doc__, re.MULTILINE)
    for signature in signatures:
        while "[" in signature:
            signature = re.sub(r"\[[^][]*\]", "", signature)
        yield shape(ast.parse(f"def f({re.sub(r': [^,=]+', '', signature)}): ...").body[0].args)


def test_stubs_and_module_have_the_same_names():
    for scope, names in scopes():
        members = getattr(scope, "__members__", vars(scope))
        assert {name for name in members if name[0] != "_"} == set(names) - {"__init__"}, scope


def test_stubs_and_module_have_the_same_signatures():
    checked = 0
    for scope, names in scopes():
        for name, nodes in names.items():
            if isinstance(nodes[0], ast.Assign):
                assert getattr(scope, name) == ast.literal_eval(nodes[0].value)
            elif not isinstance(nodes[0], ast.FunctionDef):
                continue
            elif "property" in map(ast.unparse, nodes[0].decorator_list):
                assert isinstance(getattr(scope, name), property), name
            else:
                assert list(true_shapes(getattr(scope, name), name)) == [
                    shape(node.args) for node in nodes], name
                checked += 1
    assert checked > 30


def test_stubs_and_module_agree_on_bases_and_on_what_is_final():
    for node in STUBS.body:
        if not isinstance(node, ast.ClassDef) or node.name == "Move":
            continue
        real = getattr(_core, node.name)
        assert [ast.unparse(base) for base in node.bases] == [
            base.__name__ for base in real.__bases__ if base.__name__ != "pybind11_object"]
        is_final = "final" in map(ast.unparse, node.decorator_list)
        with pytest.raises(TypeError) if is_final else contextlib.nullcontext():
            type("Derived", (real,), {})


def test_the_package_is_marked_as_typed_and_exports_what_it_lists():
    assert Path(chase.__file__).with_name("py.typed").exists()
    names = {name for name in vars(chase) if name[0] != "_"} - {"gymnasium", "pettingzoo"}
    assert names == set(chase.__all__) - {"__version__"}
