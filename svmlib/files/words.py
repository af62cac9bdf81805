"""Labels and categories, which people do not always type in the same way."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from svmlib.display import listing


def spelling_key(word: str) -> str:
    """What is left of a word without its letter case, spacing and final full stop."""
    plain = " ".join(unicodedata.normalize("NFKC", word).casefold().split())
    return plain.removesuffix(".")


def one_spelling(words: Sequence[str], notes: list[str]) -> list[str]:
    """The words, each in the commonest of its spellings."""
    spellings = defaultdict(list)
    for word, _ in Counter(words).most_common():
        spellings[spelling_key(word)].append(word)
    chosen = {word: same[0] for same in spellings.values() for word in same}
    if merged := [f"{a!r} as {b!r}" for a, b in chosen.items() if a != b]:
        notes.append(f"Spellings merged: read {listing(merged)}.")
    return [chosen[word] for word in words]
