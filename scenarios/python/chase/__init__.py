"""Moving-target search with compressed path databases."""

from chase._agents import Hunter, Parameter, Prey, register
from chase._batch import ChaseBatch
from chase._core import (
    Budget,
    Database,
    Graph,
    GraphDatabase,
    InputError,
    Map,
    Move,
    NoRoom,
    Router,
    View,
    World,
    __version__,
    build_database,
    line_of_sight,
    read_database,
    read_dimacs,
    read_graph_database,
    read_map,
    smooth_path,
    step,
)
from chase._experiments import report, run, simulate, sweep
from chase._program import main
from chase._scenes import LiveScene, Presence

__all__ = [
    "Budget",
    "ChaseBatch",
    "Database",
    "Graph",
    "GraphDatabase",
    "Hunter",
    "InputError",
    "LiveScene",
    "Map",
    "Move",
    "NoRoom",
    "Parameter",
    "Presence",
    "Prey",
    "Router",
    "View",
    "World",
    "__version__",
    "build_database",
    "line_of_sight",
    "main",
    "read_database",
    "read_dimacs",
    "read_graph_database",
    "read_map",
    "register",
    "report",
    "run",
    "simulate",
    "smooth_path",
    "step",
    "sweep",
]
