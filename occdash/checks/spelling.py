"""Which common word a rare one is a slip for."""

import re
from collections.abc import Sequence

from occdash.arrays import Ints

_SHORTEST, _LONGEST = 4, 60
_LONG = range(7, 25)
_COMMONER = 10


class Spellings:
    """Two words are one slip apart if they are the same once each has lost at most one letter.

    That covers a letter left out, added, mistyped or swapped with the next. A long word may lose two.
    Words that differ in a digit, or in a word of one letter as "Block A" and "Block B" do, are meant to differ.
    """

    def __init__(self, words: Sequence[str], counts: Ints) -> None:
        self._counts, self._by_variant = counts, dict[tuple[str, str], int]()
        for at in sorted(range(len(words)), key=lambda at: counts[at]):
            self._by_variant |= dict.fromkeys(_variants(words[at]), at)

    def meant(self, word: str, count: int) -> int | None:
        """The position of the word that this one, seen `count` times, was probably meant to be."""
        variants = _variants(word)
        if len(word) in _LONG:
            variants += [(marks, twice) for marks, once in variants for _, twice in _variants(once)]
        near = [self._by_variant[variant] for variant in variants if variant in self._by_variant]
        likeliest = max(near, key=lambda at: self._counts[at], default=None)
        return likeliest if likeliest is not None and self._counts[likeliest] >= _COMMONER * count else None


def _variants(word: str) -> list[tuple[str, str]]:
    word = word.casefold()
    marks = " ".join(re.findall(r"\d+|\b\w\b", word))
    slips = range(len(word)) if _SHORTEST <= len(word) <= _LONGEST else ()
    return [(marks, word), *((marks, word[:at] + word[at + 1 :]) for at in slips)]
