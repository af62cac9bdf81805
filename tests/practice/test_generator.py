import math
import re
from itertools import cycle
from pathlib import Path

import pytest

from svmlib import (
    InputError,
    Kind,
    NotSeparableError,
    TooLargeError,
    check_kkt,
    solve,
    solve_exact,
)
from svmlib.practice import generate, write_sheet
from svmlib.practice.generator import TRAPS
from svmlib.practice.sheets import substance


def test_two_hundred_problems_all_check():
    kinds = cycle([{}, {"soft": True}, *({"trap": trap} for trap in TRAPS)])
    for seed, options in zip(range(200), kinds, strict=False):
        points = max(3 + seed % 7 % 6, 4 * ("trap" in options))
        task = generate(seed, points=points, **options)
        problem, worked = task.problem, task.worked_solution()
        assert problem.n == len({tuple(x) for x in problem.X}) == points
        assert set(problem.X.flat) <= set(range(-4, 5))
        if (s := worked.solution) is None:
            assert task.trap == "not-separable" and task.check(separable=False)
            with pytest.raises(NotSeparableError):
                solve(problem)
            continue
        assert check_kkt(problem, s.w, s.b, s.multipliers).ok
        assert solve(problem).objective == pytest.approx(float(s.objective))
        assert max(v.q for v in (*s.w, s.b, *s.multipliers)) <= 20
        assert task.check(w=s.w, b=s.b, multipliers=s.multipliers, support=s.support)
        rounded = s.multipliers.astype(float).round(3)
        assert task.check(multipliers=rounded, margin=round(float(s.margin), 2))
        assert not task.check(b=s.bias_interval[1] + 1)


@pytest.mark.parametrize("seed", range(3))
def test_each_trap_is_there(seed):
    def solved(**options):
        return solve_exact(generate(seed, **options).problem)

    for soft in False, True:
        plain = solved(soft=soft)
        assert plain.problem.is_hard != soft and len(plain.support) >= 3
        assert plain.b_is_unique and plain.multipliers_are_unique
        assert not {Kind.TOUCHING, Kind.AT_C_ON_MARGIN} & set(plain.kinds)
        assert Kind.TOUCHING in solved(trap="zero-multiplier", soft=soft).kinds
        assert not solved(trap="many-multipliers", soft=soft).multipliers_are_unique
    assert not solved(trap="bias-interval").b_is_unique
    assert Kind.AT_C_ON_MARGIN in solved(trap="at-C-on-margin").kinds
    assert Kind.MISCLASSIFIED in solved(trap="misclassified").kinds
    s = solved(trap="closest-pair")
    X, y = s.problem.X, s.problem.y
    pairs = [(i, j) for i in range(5) for j in range(5) if y[i] < y[j]]
    closest = min(pairs, key=lambda pair: math.dist(*X[list(pair)]))
    assert not set(closest) <= set(s.support)


def test_a_seed_always_gives_the_same_problem():
    hard, soft = generate(1).problem, generate(2, points=4, soft=True).problem
    assert (hard.X.tolist(), hard.y.tolist()) == (
        [[-4, 2], [-4, 3], [-2, 3], [-1, 0], [-1, 3]],
        [-1, -1, -1, -1, 1],
    )
    assert (soft.X.tolist(), soft.C) == ([[-4, -1], [-1, -2], [2, -1], [-2, 0]], 0.4)


def test_seeds_differ_in_substance():
    assert len({substance(generate(s).worked_solution()) for s in range(30)}) >= 28


def test_the_question_shows_neither_answer_nor_trap():
    plain, trapped = (repr(generate(0, trap=t)) for t in (None, "not-separable"))
    assert plain.split("|")[-1] == trapped.split("|")[-1]
    assert plain.startswith("Find the hard-margin SVM")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"seed": -1}, "0 or more"),
        ({"seed": "a"}, "whole number"),
        ({"points": 9}, "3 to 8"),
        ({"soft": "yes"}, "True or False"),
        ({"trap": "hard one"}, "Choose from"),
        ({"trap": "bias-interval", "soft": False}, "soft=True"),
        ({"trap": "many-multipliers", "points": 3}, "at least 4"),
        ({"trap": "zero-multiplier", "points": 3, "soft": True}, "at least 4"),
    ],
)
def test_impossible_requests(arguments, words):
    with pytest.raises(InputError, match=words):
        generate(**{"seed": 0} | arguments)


def test_a_sheet_and_its_key(tmp_path):
    files = write_sheet(tmp_path / "new" / "w5.md", ["<b>$1$", "x_y", "z"], points=3)
    sheet, key = (path.read_text(encoding="utf-8") for path in files[:2])
    assert files.key.name == "w5-key.md"
    assert sheet.count("# Problem") == key.count("The KKT check") == 3
    assert "` <b>$1$ `" in sheet and "Step" not in sheet and "seed" not in sheet
    assert len({substance(task.worked_solution()) for task in files.problems}) == 3
    links = re.findall(r"!\[.+\]\((.+)\)", key)
    assert len(links) == 3 and all((tmp_path / "new" / p).is_file() for p in links)
    for task in files.problems:
        assert repr(generate(task.seed, points=3)) in sheet


@pytest.mark.parametrize(
    "name", ["w.tex", "w-key.tex", "w-key-tex-figures", "w-key-tex-figures/2.png"]
)
def test_a_refused_sheet_writes_nothing(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="Nothing was written"):
        write_sheet(tmp_path / "w.tex", 2)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / name).read_text() == "mine"


def test_overwriting_when_asked(tmp_path):
    (tmp_path / "w.tex").write_text("old")
    write_sheet(tmp_path / "w.tex", 1, trap="not-separable", overwrite=True)
    assert "Problem 1" in (tmp_path / "w.tex").read_text()
    assert "not separable" in (tmp_path / "w-key.tex").read_text()


def test_sheets_that_cannot_be_made(tmp_path, monkeypatch):
    monkeypatch.setattr("svmlib.practice.sheets.MAX_REPEATS", 10)
    with pytest.raises(InputError, match="differ in substance"):
        write_sheet(tmp_path / "w.md", 99, points=3, trap="zero-multiplier")
    with pytest.raises(TooLargeError, match="at most 300"):
        write_sheet(tmp_path / "w.md", 10**9)
    for students in 0, [], "names", 2.5:
        with pytest.raises(InputError, match="student"):
            write_sheet(tmp_path / "w.md", students)
    assert not list(tmp_path.iterdir())


def test_the_code_for_instructors_runs(tmp_path, monkeypatch):
    page = Path(__file__).parents[2] / "docs" / "instructors.md"
    code = "".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
    monkeypatch.chdir(tmp_path)
    exec(code.replace("students=30", "students=2"), {})
    written = {path.name for path in tmp_path.rglob("*.tex")}
    assert written == {"sheet.tex", "sheet-key.tex", "three-points.tex"}
