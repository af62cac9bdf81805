"""Exercise checks, worked solutions and practice problems."""

from svmlib.practice.checker import Marking, check_answer
from svmlib.practice.feedback import Feedback, check_exercise, expect_error
from svmlib.practice.generator import PracticeProblem, generate
from svmlib.practice.sheets import write_sheet
from svmlib.practice.worked import WorkedSolution, worked_solution

__all__ = [
    "Feedback",
    "Marking",
    "PracticeProblem",
    "WorkedSolution",
    "check_answer",
    "check_exercise",
    "expect_error",
    "generate",
    "worked_solution",
    "write_sheet",
]
