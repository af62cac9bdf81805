"""Which columns the arguments of `load` mean."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from svmlib.display import listing
from svmlib.errors import InputError
from svmlib.files.words import spelling_key

Names = Mapping[int, str]  # each column's name, by its position


def as_list(given: Any) -> list[Any]:
    """An argument that may be nothing, one item or several."""
    if given is None:
        return []
    many = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if many else [given]


def position(names: Names, key: Any, argument: str) -> int:
    """The position of the column with this name (in any letter case) or position."""
    found = []
    if isinstance(key, str):
        found = [j for j in names if names[j] == key] or [
            j for j in names if spelling_key(names[j]) == spelling_key(key)
        ]
    elif isinstance(key, Integral) and not isinstance(key, bool):
        index = int(key)
        found = [index] if index in names else []
        if -len(names) <= index < 0:
            found = [list(names)[index]]
    if len(found) > 1:
        raise InputError(
            f"Columns {listing(found)} are all called {key!r}. Give {argument} the "
            "position of the one you mean."
        )
    if not found:
        raise InputError(
            f"{argument} asks for {key!r}, but there is no such column. By position "
            f"and name they are {listing(f'{j}: {names[j]!r}' for j in names)}."
        )
    return found[0]


def positions(names: Names, keys: Any, argument: str) -> list[int]:
    """The positions of one column or of several."""
    return [position(names, key, argument) for key in as_list(keys)]


def choose_features(
    names: Names, features: Any, ignore: Any, label: int | None = None
) -> list[int]:
    """The positions of the features: those asked for, or all but the label."""
    chosen = positions(names, features, "features")
    if label in chosen:
        raise InputError(
            f"{names[label]!r} is the label, so it cannot be among the features. "
            "Take it out, or choose another label."
        )
    left_out = {label, *positions(names, ignore, "ignore")}
    chosen = [j for j in (names if features is None else chosen) if j not in left_out]
    if not chosen:
        raise InputError("No column is left to be a feature.")
    return list(dict.fromkeys(chosen))
