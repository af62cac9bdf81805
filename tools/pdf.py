"""Print the chapters of the web edition, already built, to build/svm-course.pdf."""

import io
import json
import sys
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

from book import ROOT, SITE
from bs4 import BeautifulSoup, Tag
from chromium import open_chromium
from playwright.sync_api import Page
from pypdf import PdfReader

import svmlib

PDF = ROOT / "build" / "svm-course.pdf"
FIT = Path(__file__).with_name("fit.js")
DOCUMENT = """<!doctype html>
<html lang="en-GB" data-theme="light">
<meta charset="utf-8">
<title>Support Vector Machines</title>
<link rel="stylesheet" href="../_static/pygments.css">
<link rel="stylesheet" href="../_static/content.css">
<link rel="stylesheet" href="../_static/print.css">
<style>{running_heads}</style>
<script>
MathJax = {{options: {{processHtmlClass: "math", enableAssistiveMml: false}}}};
MathJax.options.menuOptions = {{settings: {{assistiveMml: false}}}};
</script>
<script src="../_static/mathjax/tex-chtml.js"></script>
<header>
<p class="title">Support Vector Machines</p>
<p class="subtitle">Derived, solved, checked and drawn</p>
<img src="cover.svg" width="480" alt="The widest band between two classes of points">
</header>
<nav><h1>Contents</h1>{contents}</nav>
{chapters}
"""


class ClippedError(Exception):
    """Something is too wide for the page."""


def read(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def chapter(path: Path) -> Tag:
    """A chapter's text, unfolded, with its links turned to places in the one file."""
    article = read(path).select("article")[0]
    article.attrs = {"id": path.stem, "style": f"page: chapter-{path.stem}"}
    extras = "a.headerlink, h1 + p:has(a.download), .tag_hide-input > details"
    for extra in article.select(extras):
        extra.decompose()
    for fold in article.select("details"):
        fold["open"] = ""
    for element in article.select("[id]"):
        element["id"] = f"{path.stem}-{element['id']}"
    for link in article.select("a[href]:not([href^='https:'])"):
        name = str(link["href"]).partition("#")[0]
        if "/" in name:  # The reference pages are not printed.
            link.unwrap()
        else:
            link["href"] = f"#{Path(name).stem or path.stem}"
    return article


def contents_line(heading: Tag) -> str:
    return (
        f'<a class="{heading.name}" href="#{heading.find_parent("section")["id"]}">'
        f'<span>{escape(heading.text)}</span><span class="dots"></span>'
        '<span class="page"></span></a>'
    )


def assemble(site: Path) -> str:
    """One HTML document of all the chapters, in the order of the site's front page."""
    contents, chapters, heads = [], [], []
    for part in read(site / "docs/index.html").select("article .toctree-wrapper"):
        links = part.select("a[href^='../notebooks/']")
        if links:
            contents.append(f'<p class="part">{part.select(".caption")[0].text}</p>')
        for link in links:
            article = chapter(site / "docs" / str(link["href"]))
            contents += map(contents_line, article.select("h1, h2"))
            chapters.append(str(article))
            title = json.dumps(link.text, ensure_ascii=False)
            heads.append(
                f"@page chapter-{article['id']} {{@top-right {{content: {title}}}}}"
            )
    return DOCUMENT.format(
        running_heads="\n".join(heads),
        contents="\n".join(contents),
        chapters="\n".join(chapters),
    )


def lay_out(page: Page, document: Path) -> None:
    """Open the document as it will be printed, and make all of it fit the column."""
    page.emulate_media(media="print")
    page.goto(document.as_uri(), timeout=0)
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then()")
    if clipped := page.evaluate(FIT.read_text(encoding="utf-8")):
        raise ClippedError("Too wide for the page:\n" + "\n".join(clipped))


def heading_pages(pdf: PdfReader) -> Iterator[int]:
    """The page of each chapter and section, from the bookmarks after 'Contents'."""
    for entry in pdf.outline[1:]:
        for mark in entry if isinstance(entry, list) else [entry]:
            if not isinstance(mark, list):
                yield pdf.get_destination_page_number(mark) + 1


def print_twice(page: Page) -> bytes:
    """The PDF. A first printing tells the table of contents its page numbers."""
    options = {"prefer_css_page_size": True, "outline": True, "tagged": True}
    numbers = list(heading_pages(PdfReader(io.BytesIO(page.pdf(**options)))))
    slots = page.locator("nav .page")
    assert slots.count() == len(numbers), "The bookmarks do not match the headings."
    slots.evaluate_all("(all, n) => all.forEach((s, i) => s.append(n[i]))", numbers)
    return page.pdf(**options)


def build(page: Page, site: Path, target: Path) -> None:
    """Write the PDF of the built `site` to `target`."""
    # One level down in the site, like the chapters, so that their relative paths hold.
    with tempfile.TemporaryDirectory(dir=site) as folder:
        cover = svmlib.solve(svmlib.datasets.running_example().problem())
        axes = svmlib.plot(cover, legend=False, numbers=False, title="")
        axes.set_axis_off()
        axes.figure.savefig(Path(folder) / "cover.svg", bbox_inches="tight")
        document = Path(folder) / "course.html"
        document.write_text(assemble(site), encoding="utf-8")
        lay_out(page, document)
        target.write_bytes(print_twice(page))


if __name__ == "__main__":
    print("Typesetting and printing the course takes a minute or two.", flush=True)
    try:
        with open_chromium() as chromium:
            build(chromium.new_page(), SITE, PDF)
    except (ClippedError, FileNotFoundError) as error:
        sys.exit(str(error))
    print(f"The PDF edition is {PDF}")
