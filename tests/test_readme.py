"""The README's code runs and prints what it says, and its links lead somewhere."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_code_runs(capsys):
    code = "\n".join(re.findall(r"```python\n(.*?)```", README, re.DOTALL))
    exec(code, {})
    promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert promised and capsys.readouterr().out.splitlines() == promised
    assert len(plt.get_fignums()) == 1


def test_it_links_to_every_chapter_and_to_nothing_missing():
    targets = {ROOT / target for target in re.findall(r"\]\(([^)]+)\)", README)}
    assert [target for target in targets if not target.is_file()] == []
    assert set(ROOT.glob("notebooks/*.ipynb")) <= targets
