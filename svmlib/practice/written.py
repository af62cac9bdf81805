"""Numbers as a student writes them: exact fractions, or decimals that were rounded."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from svmlib import inputs
from svmlib.errors import InputError
from svmlib.inputs import Array

NOISE = Fraction(1, 10**7)  # A decimal may always be off by this share of the answer,
COARSEST = Fraction(1, 10)  # and never by more than this share.


@dataclass(frozen=True)
class Written:
    """Some `Fraction`s, and how far rounding may have moved each (0 if exact)."""

    values: Array
    errors: Array

    def ranges(self, size: Any) -> tuple[Array, Array]:
        """The least and most that each entry stands for, in an answer of this size."""
        size = inputs.as_fraction(size) or 1
        leeway = np.clip(self.errors, NOISE * size, COARSEST * size) * (self.errors > 0)
        return self.values - leeway, self.values + leeway

    def matches(self, truth: Any, size: Any = None) -> bool:
        """Whether these are the true numbers, but for rounding."""
        truth = inputs.as_fractions(np.ravel(truth))
        low, high = self.ranges(max(abs(truth)) if size is None else size)
        return bool(all(low <= truth) and all(truth <= high))

    def times(self, factor: Any) -> "Written":
        """The same numbers multiplied by a factor, or each by its own."""
        return Written(self.values * factor, self.errors * abs(factor))


def read(answer: Any, name: str) -> Written:
    """A number or a vector, of integers, fractions, decimals or text such as "3/8"."""
    entries = [_entry(value, name) for value in flat(answer)]
    values, errors = np.array(entries, dtype=object).reshape(-1, 2).T
    return Written(values, errors)


def flat(answer: Any) -> Array:
    """The entries of a number, list, array or sympy matrix, each of its own type."""
    if isinstance(answer, np.ndarray):
        return answer.ravel()
    return np.array(answer, dtype=object).ravel()


def _entry(value: Any, name: str) -> tuple[Fraction, Fraction]:
    if isinstance(value, Rational):
        return inputs.as_fraction(value), Fraction(0)
    text = str(value).replace("−", "-").replace(" ", "")
    try:
        if getattr(value, "is_number", False):  # from sympy, such as 4/sqrt(5)
            text = str(float(value) if value.is_Float else value.evalf(30))
        if isinstance(value, str) and ("/" in text or text.lstrip("+-").isdigit()):
            return Fraction(text), Fraction(0)
        decimal = Decimal(text)
        if not decimal.is_finite() or abs(decimal.adjusted()) > 400:
            raise ValueError
    except (InvalidOperation, TypeError, ValueError, ZeroDivisionError):
        raise InputError(
            f"{name} holds {value!r}. Write a finite number, such as 2, 0.375, "
            '"3/8", Fraction(3, 8) or sympy.sqrt(2).'
        ) from None
    # 2.8 may be rounded from 2.83. But 0.5 and 2.0 are taken to mean 0.50 and 2.00.
    place = int(decimal.as_tuple().exponent)
    if len(decimal.normalize().as_tuple().digits) < 2 or decimal == int(decimal):
        place = min(place, -2)
    return Fraction(decimal), Fraction(10) ** place / 2
