"""Exercise checks, worked solutions and practice problems."""

from svmlib.practice.feedback import Feedback, check_exercise, expect_error

__all__ = [
    "Feedback",
    "check_exercise",
    "expect_error",
]
