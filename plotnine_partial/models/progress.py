"""Show that a long fit is still at work."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: Seconds of work before anything is shown
DELAY = 2.0
_REFRESH = 0.5
_BAR = 20


_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(text: str) -> None:
    """
    Say what the work has come to, for the status line if there is one.
    """
    if (notes := _notes.get()) is not None:
        notes[:] = [text]


def note_pass(number: int, done: int, total: int | None) -> None:
    """
    How far a pass over a scan has come. The first does not know its length.
    """
    if total is None:
        return note(f"pass {number}, {done:,} rows")
    bar = "#" * (_BAR * min(done, total) // total)
    return note(f"pass {number} [{bar:.<{_BAR}}] {done:,} of {total:,} rows")


@contextmanager
def progress(enabled: bool, title: str) -> Iterator[None]:
    """
    The solvers give no word until they finish, so a thread keeps the clock going.
    """
    is_watched = "ipykernel" in sys.modules or (
        sys.stderr is not None and sys.stderr.isatty()
    )
    if not (enabled and is_watched):
        yield
        return
    notes: list[str] = []
    token = _notes.set(notes)
    done, start = threading.Event(), time.monotonic()

    def report() -> None:
        if done.wait(DELAY):
            return
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, file=sys.stderr) as line:
            while True:
                line.set_description_str(
                    f"{', '.join([title, *notes])} [{time.monotonic() - start:.0f} s]"
                )
                if done.wait(_REFRESH):
                    return

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        _notes.reset(token)
        done.set()
        thread.join()
