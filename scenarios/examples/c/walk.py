"""walk.c through ctypes, as any language with a C interface can call Chase.

Usage: python3 walk.py LIBRARY MAP X Y GOAL_X GOAL_Y
"""

import math
import os
import sys
from ctypes import (CDLL, Structure, byref, c_char_p, c_double, c_int32, c_size_t, c_uint8,
                    c_void_p)

MAPPED, SHORT_BUFFER, NO_MOVE = 1, 5, 8


class Cell(Structure):
    _fields_ = [("x", c_int32), ("y", c_int32)]


chase = CDLL(sys.argv[1])
chase.chase_error_message.restype = c_char_p
chase.chase_step.restype = Cell


def check(status: int) -> None:
    if status != 0:
        sys.exit(os.fsdecode(chase.chase_error_message()))


def plan(level: c_void_p, start: Cell, goal: Cell) -> None:
    paths, data, size, count, distance = c_void_p(), c_void_p(), c_size_t(), c_size_t(), c_double()
    check(chase.chase_database_build(level, 8, None, byref(paths)))
    check(chase.chase_database_to_bytes(paths, MAPPED, byref(data), byref(size)))
    chase.chase_database_free(paths)

    check(chase.chase_database_view(data, size, byref(paths)))
    check(chase.chase_database_distance(paths, start, goal, byref(distance)))
    check(chase.chase_database_waypoints(paths, start, goal, None, c_size_t(0), byref(count)))
    print(f"planned {distance.value:.6f} by {count.value} waypoints")
    chase.chase_database_free(paths)
    chase.chase_bytes_free(data)


def hinder(router: c_void_p, at: Cell, goal: Cell, with_rock: bool) -> None:
    """Spoils the cell three steps ahead."""
    ahead, count = (Cell * 4)(), c_size_t()
    status = chase.chase_router_path(router, 1, at, goal, ahead, c_size_t(4), byref(count))
    if status != SHORT_BUFFER:  # the start of the path will do
        check(status)
    if count.value > 4:
        cell = ahead[3]
        check(chase.chase_router_close(router, cell, cell) if with_rock
              else chase.chase_router_set_cost(router, cell, cell, c_double(5)))
        print("rock" if with_rock else "mud", cell.x, cell.y)


def main(file: str, at: Cell, goal: Cell) -> None:
    level, router = c_void_p(), c_void_p()
    check(chase.chase_map_read(os.fsencode(file), None, None, byref(level)))
    plan(level, at, goal)
    check(chase.chase_router_create(level, 8, byref(router)))
    chase.chase_map_free(level)

    turn, move, left = 0, c_uint8(), c_double()
    while move.value != NO_MOVE:
        if turn % 5 == 0 and turn < 100:
            hinder(router, at, goal, turn % 10 == 0)
        check(chase.chase_router_distance(router, 1, at, goal, byref(left)))
        check(chase.chase_router_first_move(router, 1, at, goal, byref(move)))
        print(f"at {at.x} {at.y} with {left.value:.6f} to go")
        turn, at = turn + 1, chase.chase_step(at, move)
    print("cut off" if math.isinf(left.value) else "arrived")
    chase.chase_router_free(router)


main(sys.argv[2], Cell(*map(int, sys.argv[3:5])), Cell(*map(int, sys.argv[5:7])))
