"""Draw every figure of the gallery: python gallery [FOLDER] [NAME ...]"""

import runpy
import sys
from pathlib import Path

from plotnine import theme


def scripts():
    return sorted(Path(__file__).parent.glob("[a-z]*.py"))


def draw(script, folder):
    plot = runpy.run_path(str(script))["plot"] + theme(dpi=300)
    target = folder / f"{script.stem}.png"
    plot.save(target, verbose=False)
    return target


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    folder.mkdir(parents=True, exist_ok=True)
    for script in scripts():
        if script.stem in (sys.argv[2:] or [script.stem]):
            print(draw(script, folder))
