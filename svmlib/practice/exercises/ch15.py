"""The exercises of chapter 15, your own data. None depends on the reader's file."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmlib.practice.feedback import close, exercise, expect
from svmlib.practice.formulas import at_values


@exercise("15.1")
def scale_test_values(answer: Any) -> str:
    train, test = np.array([1, 1, 5, 5]), np.array([4, 9])

    def scaled_by(values: Any, ddof: int = 0) -> Any:
        return (test - values.mean()) / values.std(ddof=ddof)

    expect(
        not close(answer, scaled_by(test)),
        "You scaled the test rows by their own mean and spread, so the same "
        "measurement would mean one thing in training and another in testing.",
    )
    expect(
        not close(answer, scaled_by(np.append(train, test))),
        "The test rows took part in your mean and spread. They must stay locked away.",
    )
    expect(
        not close(answer, scaled_by(train, ddof=1)),
        "Nearly: here the squared differences are averaged over n, not n - 1.",
    )
    expect(
        close(answer, scaled_by(train)),
        "Give two numbers. Subtract the training mean, then divide by the training "
        "standard deviation.",
    )
    return "A test value may well land outside the range seen in training."


@exercise("15.2")
def rows_needed(answer: Any) -> str:
    p, e = np.array([0.9, 0.5, 0.7]), np.array([0.01, 0.1, 0.05])
    rows = at_values(answer, p=p, e=e)
    expect(rows.min() > 0, "A number of rows is positive.")
    error = np.sqrt(p * (1 - p) / rows)
    expect(not close(error, e), "That makes one standard error equal e; we want two.")
    expect(close(2 * error, e), "Set twice the standard error equal to e, and square.")
    return "One more digit of the accuracy costs a hundred times the test rows."


@exercise("15.3")
def balanced_accuracy(function: Callable[..., Any]) -> str:
    counts = np.array([[50, 8, 2], [6, 3, 1], [0, 1, 4]])
    right, answer = counts.diagonal(), function(counts.copy())
    expect(
        not close(answer, right.sum() / counts.sum()),
        "That is the plain accuracy, in which a large class outvotes a small one.",
    )
    expect(
        not close(answer, np.mean(right / counts.sum(axis=0))),
        "You divided by the columns' sums. The true classes are the rows.",
    )
    truth = np.mean(right / counts.sum(axis=1))
    expect(close(answer, truth), "Find each true class's share, then their mean.")
    with np.errstate(invalid="ignore"):
        answer = function(np.pad(counts, (0, 1)))
    expect(close(answer, truth), "Right so far. Now leave out a class with no rows.")
    return "Always naming the commonest of k classes scores only 1/k by this measure."
