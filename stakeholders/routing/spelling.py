"""Repairing typos, which an embedding model reads as unrelated words."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from stakeholders.routing.words import FUNCTION_WORDS, word_set, words

_CONTRACTIONS = word_set("""
    aren't can't couldn't didn't doesn't don't hasn't haven't how's i'm isn't i've shouldn't that's
    there's they're wasn't weren't what's who's won't wouldn't you're
""")
_SHORTHAND = {word.replace("'", ""): word for word in _CONTRACTIONS} | {
    "u": "you",
    "ur": "your",
    "r": "are",
    "pls": "please",
    "plz": "please",
    "abt": "about",
    "hrs": "hours",
    "mins": "minutes",
    "ppl": "people",
}
_ENDING = re.compile(r"(?:s|es|d|ed|ing|ly|er|ers)$")
# Capitals, digits and underscores mark names and identifiers, which are spelled as they are.
_PLAIN_WORD = re.compile(r"(?<![\w'./-])[A-Za-z][a-z]*(?![\w'/-])")
SHORTEST = 3
LONG = 7
# Further down a vocabulary sorted by frequency, a word is likelier to be a name or a slip.
COMMON_WORDS = 5000


class Speller:
    def __init__(self, own_lines: Iterable[str], vocabulary: Sequence[str]) -> None:
        """``vocabulary`` is the language's words, commonest first. It may be empty."""
        self._own = sorted({word for line in own_lines for word in words(line)})
        self._common = vocabulary[:COMMON_WORDS]
        self._known = frozenset((*self._own, *vocabulary, *FUNCTION_WORDS))

    def correct(self, text: str) -> str:
        return _PLAIN_WORD.sub(lambda found: self._repair(found[0], found.start()), text)

    def _repair(self, written: str, position: int) -> str:
        word = written.lower()
        # A capital on its own is a label, as in "plan R".
        if word in _SHORTHAND and not written.isupper():
            return _SHORTHAND[word]
        if len(word) < SHORTEST or word in self._known or (written != word and position):
            return written
        if len(stem := _ENDING.sub("", word)) > SHORTEST and stem in self._known:
            return written
        # Without a vocabulary every other real word looks like a typo, so allow one slip only.
        slips = 2 if len(word) >= LONG and self._common else 1
        for choices, limit in ((self._own, 1), (self._common, 1), (self._own, slips)):
            near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=limit)
            for choice, _, _ in near:
                if choice[0] == word[0] and len(choice) >= len(word) - 1:
                    return choice
        return written
