import io
import sys
import threading

import pytest
from helpers import added

from plotnine_partial import partial_summary
from plotnine_partial.figure import progress
from plotnine_partial.models.formula_model import FormulaModel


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
    screen, fit, expected = (
        Screen(is_terminal),
        FormulaModel.fit,
        is_terminal and enabled,
    )

    def slow_fit(*args):
        screen.reported.wait(30 if expected else 0.2)
        return fit(*args)

    monkeypatch.setattr(FormulaModel, "fit", slow_fit)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(sys, "stderr", screen)
    partial_summary(added(cars, progress=enabled))
    assert ("stat_added_variable: 32 rows" in screen.getvalue()) == expected
