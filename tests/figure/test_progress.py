import io
import sys
import threading

import pytest
from helpers import added, poisson_that_calls

from plotnine_partial import partial_summary


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal, self.reported = is_terminal, threading.Event()

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        if "32 rows" in text:
            self.reported.set()
        return super().write(text)


@pytest.mark.parametrize(
    ("is_terminal", "enabled"), [(True, True), (True, False), (False, True)]
)
def test_a_slow_fit_reports_only_to_someone_watching(
    cars, monkeypatch, is_terminal, enabled
):
    screen, expected = Screen(is_terminal), is_terminal and enabled
    # A report is due after two seconds.
    slow = poisson_that_calls(lambda: screen.reported.wait(30 if expected else 2.5))
    monkeypatch.setattr(sys, "stderr", screen)
    partial_summary(added(cars, y="carb", family=slow, progress=enabled))
    assert ("stat_added_variable: 32 rows" in screen.getvalue()) == expected
