"""Text as words and pieces of words, in English or Chinese."""

import re
from collections.abc import Iterator
from itertools import pairwise

_HAN = "\u4e00-\u9fff"
_WORD = re.compile(rf"[{_HAN}]+|[^\W\d_{_HAN}]+")
_HAN_RUN = re.compile(f"[{_HAN}]+")
_INFLECTION = re.compile(r"(?<=\w{3})(?:e?s|ed|ing|e)$")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Single letters and stubs are what is left of contractions once the apostrophe splits them.
FUNCTION_WORDS = word_set("""
    a about above after again all also am an and any anyone anything are aren as at be because been
    before being below between both but by can cannot could couldn d did didn do does doesn doing
    don done down during each else even ever every for from get gets got had has have haven having
    he her here him his how i if in into is isn it its just ll m many may me might mine more most
    much must my no nor not now of off on once one ones only onto or other our out over own please
    re s same shall she should shouldn so some someone something such t than that the their them
    then there these they this those through to too under until up us ve very was wasn we were what
    whats when where whether which while who whom whose why will with within without won would
    wouldn yes yet you your yours tell know need want like cant didnt doesnt dont im isnt ive u ur
""")
_HAN_FILLER = re.compile(
    "请问|为什么|什么|怎么样|怎么|如何|一下|是不是|有没有|我们|你们|这个|那个|这样|那样"
    "|[的了吗呢吧啊呀是我你您这那请]"
)


def is_chinese(text: str) -> bool:
    """Whether most of the meaning is in Chinese characters, each worth about three letters."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    return 3 * characters > len(re.findall("[A-Za-z]", text))


def words(text: str) -> list[str]:
    """Chinese has no spaces, so a run of its characters comes back as one word."""
    return _WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    found = words(_HAN_FILLER.sub(" ", text))
    return [w for w in found if w not in FUNCTION_WORDS and (len(w) > 1 or _HAN_RUN.match(w))]


def stem(word: str) -> str:
    """Enough to tell that "renewals" and "renewal" are one word."""
    return _INFLECTION.sub("", word)


def length(text: str) -> int:
    """In words, counting numbers, and two Chinese characters to a word."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    return len(re.findall(r"\w\S*", _HAN_RUN.sub(" ", text))) + (characters + 1) // 2


def pieces(text: str) -> Iterator[str]:
    """Overlapping runs of letters, which survive inflection and misspelling."""
    for word in words(text):
        padded, sizes = (word, (1, 2)) if _HAN_RUN.match(word) else (f" {word} ", (3, 4, 5))
        for size in sizes:
            for start in range(len(padded) - size + 1):
                yield padded[start : start + size]


def content_pieces(text: str) -> Iterator[str]:
    return pieces(" ".join(content_words(text)))


def words_and_pairs(text: str) -> list[str]:
    found = words(text)
    return [*found, *map(" ".join, pairwise(found))]
