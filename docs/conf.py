"""Sphinx settings. The gallery page is made here, from the gallery's scripts."""

import runpy
from pathlib import Path

project = html_title = "plotnine_partial"
copyright = "The plotnine_partial developers"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build", "_gallery/*.md", "jupyter_execute"]
html_theme = "furo"
myst_heading_anchors = 2
nb_execution_mode = "force"
nb_execution_raise_on_error = True
nb_execution_timeout = 300
# An example that warns fails the strict build.
nb_output_stderr = "warn"
nb_mime_priority_overrides = [("html", "text/html", None)]  # tables as plain text
autodoc_typehints = "none"
napoleon_use_param = False
napoleon_use_rtype = False

DOCS = Path(__file__).parent


def write_gallery(_):
    gallery = runpy.run_path(str(DOCS.parent / "gallery" / "__main__.py"))
    folder = DOCS / "_gallery"
    sections = []
    for script in gallery["scripts"]():
        title, caption, code = gallery["parts"](script)
        image = gallery["draw"](script, folder).name
        sections.append(
            f"## {title}\n{caption}\n\n![{title}](/_gallery/{image})\n\n"
            f"```python\n{code}\n```\n"
        )
    (folder / "figures.md").write_text("\n".join(sections), encoding="utf-8")


def setup(app):
    app.connect("builder-inited", write_gallery)
