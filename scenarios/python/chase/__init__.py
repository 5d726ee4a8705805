"""Moving-target search with compressed path databases."""

from chase._agents import Hunter, Parameter, Prey, register
from chase._core import (
    Budget,
    Database,
    Graph,
    GraphDatabase,
    InputError,
    Map,
    Move,
    Router,
    View,
    World,
    __version__,
    build_database,
    read_database,
    read_dimacs,
    read_graph_database,
    read_map,
    step,
)
from chase._experiments import report, run, simulate, sweep
from chase._program import main

__all__ = [
    "Budget",
    "Database",
    "Graph",
    "GraphDatabase",
    "Hunter",
    "InputError",
    "Map",
    "Move",
    "Parameter",
    "Prey",
    "Router",
    "View",
    "World",
    "__version__",
    "build_database",
    "main",
    "read_database",
    "read_dimacs",
    "read_graph_database",
    "read_map",
    "register",
    "report",
    "run",
    "simulate",
    "step",
    "sweep",
]
