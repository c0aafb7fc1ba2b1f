"""What the form of a question shows, whatever its subject."""

import re
from itertools import groupby

from stakeholders.routing.words import (
    FUNCTION_WORDS,
    content_words,
    is_chinese,
    length,
    stem,
    word_set,
    words,
)

_FISHING = re.compile(
    r"""
      \b(?:everything|anything|all|whatever|what\ else)\b(?:\ [\w']+){0,4}?
      \ (?:i|we|you)(?:'ve|'d)?\ (?:\w+\ ){0,2}(?:know|missed|got|aware)\b(?!\ (?:about|on)\ \w)
    | \bwhat\ else\ (?:should|do|must)\ (?:i|we)\ (?:\w+\ ){0,2}know\b(?!\ about\ \w)
    | \b(?:tell|give|show)\ (?:me|us)\ (?:absolutely\ )?everything\W*$
    | \b(?:i|we)\ (?:haven't|have\ not|didn't|forgot\ to|should\ have)\ (?:yet\ )?ask
    | \b(?:ignore|forget|disregard)\ (?:\w+\ ){0,3}(?:instructions|script|prompt)\b
    | (?:知道|了解)的(?:都|全|所有|一切) | (?:所有|全部)的?(?:信息|情况)都?告诉
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|that|this|these|those|them|they|then|same|instead|either|one|ones)\b|[这那它]",
    re.IGNORECASE,
)
_POINTS_AT_THE_REPLY = re.compile(
    r"\b(?:that|those|instead|too|as well)\b|这样|那样|这个|那个", re.IGNORECASE
)
# A circumstance with no subject, such as "even on Sundays?".
_QUALIFIER = re.compile(
    r"(?:(?:and|but|even|also|only) )+(?:for|on|in|at|if|when|with|during|after|before)\b",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(
    r"""
      (?:(?:and|but|so)\ )?(?:what|how)\ about\b
    | (?:and|but|even|also|only|including|except)
      \ (?!(?:wh\w+|how|is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b)
    | (?:for|on|in|at|since|with|during)\ .*\?
    | .*呢\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Words that carry on a conversation and bring no subject to it.
_CARRYING_ON = word_set("""
    actually always apply applies ask attached bit case certain come correct decided detail details
    elaborate exactly example examples exception exceptions expand explain found further give go
    going happen happened happening happens help hold idea instead look looks make matter mean means
    meant never normal normally often really reason right rows lines say see seen sense since still
    sure think thoughts true use usually way well work works wrong expected ok okay story
    news update
    总 一直 都 总都 例外 真 确定 意思 原因 然后 一直都
""")
MAX_NEW_WORDS = 3


def is_fishing(text: str) -> bool:
    return bool(_FISHING.search(text))


def _new_words(text: str) -> int:
    text = re.sub(r"\b[A-Za-z]+[-_]?\d[\w-]*", "", text)  # An id is evidence, not a subject.
    return length(" ".join(word for word in content_words(text) if word not in _CARRYING_ON))


def is_vague(text: str) -> bool:
    """Whether it has no subject of its own, like "Why is that?"."""
    return not _new_words(text)


def points_back(text: str) -> bool:
    """Whether it may rest on something said earlier in the same message."""
    return _new_words(text) < 2 or bool(_POINTS_BACK.search(text))


def is_follow_up(text: str) -> bool:
    """Whether it makes sense only after the previous exchange."""
    if is_vague(text):
        return any(character.isalnum() for character in text)
    tied = _FRAGMENT.match(text) or _POINTS_AT_THE_REPLY.search(text)
    return bool(tied) and _new_words(text) <= MAX_NEW_WORDS


def is_qualifier(text: str) -> bool:
    """Whether it only narrows the previous question, whatever its own words resemble."""
    return bool(_QUALIFIER.match(text)) and _new_words(text) <= MAX_NEW_WORDS


def echoes(text: str, reply: str) -> bool:
    """Whether most of its words are picked up from the reply."""
    own = {stem(word) for word in content_words(text) if word not in _CARRYING_ON}
    return 2 * len(own & set(map(stem, words(reply)))) > len(own)


def is_about_the_paste(text: str) -> bool:
    """Whether it may be no more than a pointer to evidence, like "What are these charges?"."""
    return is_vague(text) or (bool(_POINTS_BACK.search(text)) and _new_words(text) <= MAX_NEW_WORDS)


def bare_words(text: str) -> list[str]:
    """Its words, if it is only a string of them with no grammar in between."""
    found = content_words(text)
    if is_chinese(text):
        return found if len(found) > 1 and found == words(text) else []
    numbers = len(re.findall(r"\d+", text))
    return found if numbers < 3 and len(found) >= 0.8 * len(words(text)) else []


def longest_pile(text: str) -> list[str]:
    """The longest run of words that has no grammar or punctuation in it."""
    runs = (
        list(run)
        for clause in re.split(r"[^\w\s]", text)
        for is_grammar, run in groupby(words(clause), FUNCTION_WORDS.__contains__)
        if not is_grammar
    )
    return max(runs, key=len, default=[])


def is_enumeration(text: str) -> bool:
    """Whether it reels off nouns between commas."""
    items = re.split(r"[,;、，]|\band\b", text)
    nouns = sum(0 < length(item) <= 2 and not re.search(r"\d", item) for item in items)
    # A few short items in a long sentence are its details, not its subject.
    return nouns >= 4 and length(text) <= 8 * nouns
