"""Which common category a rare one is a misspelling of."""

import re
from collections.abc import Sequence

from occdash.arrays import Ints
from occdash.checks import tuning

Variant = tuple[str, str]  # the parts of a text that are meant as they are, and the text with a letter left out


class Spellings:
    """Finds near matches by symmetric deletion: two texts are one edit apart if each can lose a letter and be equal.

    That covers a letter left out, added, mistyped or swapped with the next. A long text may lose two. Texts that
    differ in a digit, or in a word of one letter as "Block A" and "Block B" do, are meant to differ.
    """

    def __init__(self, names: Sequence[str], counts: Ints) -> None:
        self._counts = counts
        self._by_variant: dict[Variant, int] = {}
        self._likeliest: dict[str, int | None] = {}
        for place in sorted(range(len(names)), key=lambda place: counts[place]):
            self._by_variant |= dict.fromkeys(_variants(names[place]), place)

    def meant(self, text: str, count: int) -> int | None:
        """The place of the name that a text, seen `count` times, was probably meant to be."""
        if text not in self._likeliest:
            self._likeliest[text] = self._commonest_near(text)
        place = self._likeliest[text]
        return place if place is not None and self._counts[place] >= tuning.MISSPELT_RATIO * count else None

    def _commonest_near(self, text: str) -> int | None:
        variants = _variants(text)
        if len(text) in tuning.TWO_EDITS:
            variants += [(marks, twice) for marks, once in variants for _, twice in _variants(once)]
        near = [self._by_variant[variant] for variant in variants if variant in self._by_variant]
        return max(near, key=lambda place: self._counts[place], default=None)


def _variants(text: str) -> list[Variant]:
    text = text.casefold()
    marks = " ".join(re.findall(r"\d+|\b\w\b", text))
    letters = range(len(text)) if len(text) in tuning.ONE_EDIT else ()
    return [(marks, text), *((marks, text[:letter] + text[letter + 1 :]) for letter in letters)]
