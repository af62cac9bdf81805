import pytest
import sympy as sp

from svmlib.practice.feedback import WrongAnswer
from svmlib.practice.formulas import at_values


def test_symbols_are_matched_by_name_whatever_their_assumptions():
    formula = sp.Symbol("p", positive=True) - 2 * sp.Symbol("q")
    assert at_values(formula, q=[1, 2], p=[10, 20]).tolist() == [8, 16]


def test_a_constant_has_a_value_in_every_trial():
    assert at_values(3, p=[1, 2]).tolist() == [3, 3]


def test_a_stray_symbol_is_named():
    with pytest.raises(WrongAnswer, match="depend on t"):
        at_values(sp.Symbol("t"), p=[1])
