"""LIBSVM's format: a label, then index:value for each feature that is not zero."""

import io
import re
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file

from svmlib.display import listing
from svmlib.errors import InputError
from svmlib.files.cells import sample
from svmlib.files.choosing import choose_features
from svmlib.files.limits import check_shape
from svmlib.files.loaded import LoadedData
from svmlib.files.table import Choices
from svmlib.files.values import whole_if_possible

_LINE = re.compile(r"[^\s,;]+(\s+(qid|-?\d+):\S*)+")


def is_libsvm(lines: list[str]) -> bool:
    """Whether most lines that hold more than a label are in this format."""
    bare = (line.partition("#")[0].strip() for line in sample(lines))
    votes = [bool(_LINE.fullmatch(line)) for line in bare if len(line.split()) > 1]
    return 2 * sum(votes) >= len(votes) > 0


def read_libsvm(
    lines: list[str],
    choices: Choices,
    source: str,
    like: LoadedData | None,
    n_features: int | None,
) -> LoadedData:
    """The data in these lines, as wide as `like`, as `n_features` or as they reach."""
    data = {
        row: line for row, line in enumerate(lines, 1) if line.partition("#")[0].strip()
    }
    rows = np.array(list(data))
    sparse, y = _parse(data)
    entries = sparse.tocoo()
    entry_rows = rows[entries.row]
    indices = _index_range(entries.col, entry_rows, like, n_features)
    cause = f"Row {entry_rows[entries.col.argmax()]} has index {entries.col.max():,}"
    check_shape(
        len(rows), len(indices), f"n_features={n_features}" if n_features else cause
    )
    sparse.resize(len(rows), indices.stop)

    names = {j: f"index {index}" for j, index in enumerate(indices)}
    features = choices.features
    if like is not None and features is None:
        features = like.feature_names
    chosen = choose_features(names, features, choices.ignore)
    X = sparse[:, [indices[j] for j in chosen]].toarray()
    finite = np.isfinite(np.column_stack([X, y]))
    complete = finite.all(axis=1)
    if not complete.all() and not (choices.drop_missing and complete.any()):
        i, j = np.argwhere(~finite)[0]
        raise InputError(
            f"Row {rows[i]} has no finite number for "
            f"{names[chosen[j]] if j < len(chosen) else 'its label'}. Pass "
            f'missing="drop" to leave such rows out: {listing(rows[~complete])}.'
        )
    return LoadedData(
        X=X[complete],
        y=whole_if_possible(y[complete]),
        feature_names=[names[j] for j in chosen],
        source=source,
        label_name="label",
        rows=tuple(rows[complete].tolist()),
        dropped_rows=tuple(rows[~complete].tolist()),
        notes=(f"The indices run from {indices[0]} to {indices[-1]}.",),
        indices=indices,
    )


def _parse(lines: dict[int, str]) -> tuple[Any, Any]:
    """scikit-learn's reader, which names no row when it fails: halving finds it."""
    try:
        text = io.BytesIO("\n".join(lines.values()).encode())
        return load_svmlight_file(text, zero_based=True)
    except (ValueError, OverflowError) as error:
        reason = error
    items = list(lines.items())
    if len(items) > 1:
        _parse(dict(items[: len(items) // 2]))
        _parse(dict(items[len(items) // 2 :]))
    row, line = items[0]
    if isinstance(reason, OverflowError):
        index = max(map(int, re.findall(r"(\d{1,100}):", line)), default=0)
        check_shape(1, index, f"Row {row} has index {index:,}")
    raise InputError(
        f"Row {row} is not a label followed by index:value pairs with rising indices "
        f"({str(reason).rstrip('.')}). Correct it, or pass skip_rows=[{row}]."
    )


def _index_range(
    found: Any, rows: Any, like: LoadedData | None, n_features: int | None
) -> range:
    """The file's index of each feature. They count from 1 unless a 0 occurs."""
    if not len(found):
        raise InputError("No row has an index:value pair.")
    first = int(found.min() > 0)
    indices = range(first, first + n_features if n_features else found.max() + 1)
    if like is not None and like.indices is not None:
        indices = like.indices
    if found.min() < indices.start:
        raise InputError(
            f"Row {rows[found.argmin()]} has index 0, but the file given as like "
            "counts from 1. Load this file first, and pass it as like for the other."
        )
    if found.max() >= indices.stop:
        raise InputError(
            f"Row {rows[found.argmax()]} has index {found.max()}, past the last, "
            f"{indices[-1]}. Load the {'training ' * (like is not None)}file with "
            f"n_features={found.max() + 1 - indices.start}."
        )
    return indices
