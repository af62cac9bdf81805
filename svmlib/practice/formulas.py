"""Evaluate a reader's sympy formula, whatever was assumed about its symbols."""

from typing import Any

import numpy as np
import sympy as sp

from svmlib.inputs import Array
from svmlib.practice.feedback import expect


def at_values(formula: Any, **values: Any) -> Array:
    """The formula's value in each trial, given each symbol's values by its name."""
    formula = sp.sympify(formula, strict=True)
    symbols = sorted(formula.free_symbols, key=str)
    strangers = [str(symbol) for symbol in symbols if str(symbol) not in values]
    expect(not strangers, f"The answer should not depend on {', '.join(strangers)}.")
    trials = (
        dict(zip(values, row, strict=True))
        for row in zip(*values.values(), strict=True)
    )
    return np.array(
        [formula.subs({s: at[str(s)] for s in symbols}) for at in trials], float
    )
