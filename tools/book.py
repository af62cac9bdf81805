"""Build the web edition in build/html, with warnings as errors.

This file is also a Sphinx extension, named in docs/conf.py, that fits the notebooks
and the docstrings to the web.
"""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "build" / "html"
FRONT_DOOR = """<!doctype html>
<title>Support Vector Machines</title>
<meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">Support Vector Machines</a>
"""


def join_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Move each solution's code into the fold that holds its reasoning."""
    joined: list[NotebookNode] = []
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        before = joined[-1].source.rstrip() if joined else ""
        if "hide-cell" in tags and before.endswith("</details>"):
            tags.remove("hide-cell")
            cell.source = cell.source.removeprefix("# Solution, in code\n")
            joined[-1].source = before.removesuffix("</details>")
            joined += [cell, nbformat.v4.new_markdown_cell("</details>")]
        else:
            joined.append(cell)
    return joined


def join_folds(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Make one fold of neighbouring folded cells with no output between them."""
    joined: list[NotebookNode] = []
    for cell in cells:
        pair = [*joined[-1:], cell]
        folded = sum("hide-input" in c.metadata.get("tags", []) for c in pair)
        if folded == 2 and not joined[-1].outputs:
            cell.source = f"{joined.pop().source}\n\n{cell.source}"
        joined.append(cell)
    return joined


def pack_names(match: re.Match[str]) -> str:
    """The names of a long import, several to a line rather than one."""
    names = textwrap.fill(" ".join(match[0].split()), width=80)
    return textwrap.indent(names, "    ") + "\n"


def prepare_notebook(app: Sphinx, name: str, source: list[str]) -> None:
    """Add a link to the untouched notebook under its title, and tighten the rest."""
    if not name.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    title, _, rest = notebook.cells[0].source.partition("\n")
    link = f"{{download}}`Download this notebook </{name}.ipynb>`"
    notebook.cells[0].source = f"{title}\n\n{link}\n\n{rest}"
    notebook.cells = join_folds(join_solutions(notebook.cells))
    for cell in notebook.cells:
        cell.source = re.sub(r"(?<=import \(\n)(    \w+,\n)+", pack_names, cell.source)
    source[0] = nbformat.writes(notebook)


def prepare_docstring(
    app: Sphinx, kind: str, name: str, thing: object, options: object, lines: list[str]
) -> None:
    """Show indented paragraphs verbatim, and keep |x| or w* from being markup."""
    paragraphs = "\n".join(lines).replace("``", "`").split("\n\n")
    for i, text in enumerate(paragraphs):
        if not text.startswith(" "):
            paragraphs[i] = re.sub(r"(`[^`]+`)|[*|_]", escape, text.replace("::", ":"))
        else:
            paragraphs[i] = f".. code-block:: text\n\n{text}"
    lines[:] = "\n\n".join(paragraphs).split("\n")


def escape(match: re.Match[str]) -> str:
    return f"{match[1]}\\ " if match[1] else f"\\{match[0]}"


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("source-read", prepare_notebook)
    app.connect("autodoc-process-docstring", prepare_docstring, priority=400)
    return {"parallel_read_safe": True}


def build(site: Path) -> None:
    """Build the whole site afresh in `site`. Sphinx's scratch files go beside it."""
    shutil.rmtree(site, ignore_errors=True)
    options = ["--fail-on-warning", "--fresh-env", "--quiet"]
    folders = ["-c", ROOT / "docs", "-d", site.parent / "doctrees", ROOT, site]
    subprocess.run([sys.executable, "-m", "sphinx", *options, *folders], check=True)
    (site / "index.html").write_text(FRONT_DOOR, encoding="utf-8")


if __name__ == "__main__":
    try:
        build(SITE)
    except subprocess.CalledProcessError:
        sys.exit("The web edition failed on the messages above.")
    print(f"The web edition starts at {SITE / 'index.html'}")
