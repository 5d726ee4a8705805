"""The chase program."""

import contextlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

from chase import _core


def main(arguments: Sequence[str | os.PathLike[str]] | None = None) -> int:
    """The whole program, with every registered class. It prints, and returns the exit code.

    The arguments are sys.argv[1:] unless they are given. Ctrl-C ends the process.
    """
    words = [os.fsencode(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    with _usual_signals(), printing_at_once():
        return _core.run_program(words)


@contextlib.contextmanager
def _usual_signals() -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            pythons = {signal.SIGINT: signal.default_int_handler, signal.SIGPIPE: signal.SIG_IGN}
            for number, handler in pythons.items():
                if signal.getsignal(number) == handler:
                    undo.callback(signal.signal, number, signal.signal(number, signal.SIG_DFL))
        yield


@contextlib.contextmanager
def printing_at_once() -> Iterator[None]:
    """For what the user's classes print in a sweep's workers, which never flush."""
    with contextlib.ExitStack() as undo:
        if isinstance(sys.stdout, io.TextIOWrapper):
            undo.callback(sys.stdout.reconfigure, line_buffering=sys.stdout.line_buffering)
            sys.stdout.reconfigure(line_buffering=True)
        yield
