"""Show that a long fit is still at work."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: Seconds of work before anything is shown
DELAY = 2.0
_REFRESH = 0.5


@contextmanager
def progress(enabled: bool, title: str) -> Iterator[Callable[[], None]]:
    """
    The solvers give no word until they finish, so a thread keeps the clock going.
    What it yields is to be called after each fit.
    """
    fits = 0

    def count() -> None:
        nonlocal fits
        fits += 1

    is_watched = "ipykernel" in sys.modules or (
        sys.stderr is not None and sys.stderr.isatty()
    )
    if not (enabled and is_watched):
        yield count
        return
    done, start = threading.Event(), time.monotonic()

    def report() -> None:
        if done.wait(DELAY):
            return
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, file=sys.stderr) as line:
            while True:
                line.set_description_str(
                    f"{title}, {fits:,} fits done [{time.monotonic() - start:.0f} s]"
                )
                if done.wait(_REFRESH):
                    return

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield count
    finally:
        done.set()
        thread.join()
