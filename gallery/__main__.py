"""Draw every figure of the gallery: python gallery [FOLDER] [NAME ...]"""

import ast
import runpy
import sys
from pathlib import Path

from plotnine import theme


def scripts():
    return sorted(Path(__file__).parent.glob("[a-z]*.py"))


def parts(script):
    """Its title, caption and code."""
    source = script.read_text(encoding="utf-8")
    title, caption = ast.get_docstring(ast.parse(source)).split("\n", 1)
    return title, caption, source.split('"""', 2)[2].strip()


def draw(script, folder, dpi=300):
    plot = runpy.run_path(str(script))["plot"] + theme(dpi=dpi)
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{script.stem}.png"
    plot.save(target, verbose=False)
    return target


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    for script in scripts():
        if script.stem in (sys.argv[2:] or [script.stem]):
            print(draw(script, folder))
