"""Every exercise's check rejects wrong answers, and says why."""

import importlib
import pkgutil
import runpy
from pathlib import Path

import pytest

from svmlib import InputError
from svmlib.practice import check_exercise, exercises, expect_error
from svmlib.practice.feedback import CHECKS

FILES = sorted(Path(__file__).parent.glob("wrong_answers/*.py"))
WRONG = [row for file in FILES for row in runpy.run_path(str(file))["WRONG"]]


@pytest.mark.parametrize(
    ("name", "answers", "hint"), WRONG, ids=[row[0] for row in WRONG]
)
def test_a_wrong_answer_gets_its_hint(name, answers, hint):
    feedback = check_exercise(name, *answers)
    assert feedback.answered and not feedback.ok
    assert hint in feedback.message
    with pytest.raises(AssertionError):
        feedback.require()


def test_every_check_has_a_wrong_answer():
    for module in pkgutil.iter_modules(exercises.__path__):
        importlib.import_module(f"{exercises.__name__}.{module.name}")
    assert set(CHECKS) == {row[0] for row in WRONG}


@pytest.mark.parametrize("blank", [..., [1, ...], lambda x: ...])
def test_an_unanswered_exercise_says_so(blank, monkeypatch):
    monkeypatch.setitem(CHECKS, "4.99", lambda answer: answer(1))
    assert "not answered yet" in repr(check_exercise("4.99", blank))


def test_an_answer_that_crashes_does_not_stop_the_notebook(monkeypatch):
    monkeypatch.setitem(CHECKS, "4.99", lambda answer: answer(0))
    assert "ZeroDivisionError" in check_exercise("4.99", lambda x: 1 / x).message


def test_an_unknown_exercise():
    with pytest.raises(InputError, match="no exercise"):
        check_exercise("99.1", 0)


def test_an_expected_error_must_come():
    with pytest.raises(AssertionError, match="none was raised"), expect_error(KeyError):
        pass
