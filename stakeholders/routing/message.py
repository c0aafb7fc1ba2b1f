"""Taking a message apart into its questions, their context and pasted evidence."""

import re
import unicodedata
from dataclasses import dataclass

from stakeholders.routing.courtesy import Courtesy, strip_courtesy
from stakeholders.routing.evidence import separate

CONTEXT_SENTENCES = 3

_WH = "what|why|how|when|where|who|whom|whose|which"
_AUXILIARY = "is|are|was|were|do|does|did|can|could|will|would|should|may|must|has|have|am"
_OPENER = r"(?:(?:and|also|so|but|plus|then|now|first|second|lastly|finally|please|just),? )*"
_QUESTION = re.compile(
    rf"""{_OPENER.replace(" ", "[ ]")}(?:
      (?:{_WH}|whats|{_AUXILIARY})(?:n't)?\b
    | (?:any|tell|explain|describe|walk|talk\ me|take\ me|show|give|list|confirm|clarify|help)\b
    | let\ me\ know\b | (?:curious|wondering|not\ sure)\ (?:{_WH}|if|whether|about)\b
    | (?:i|we)(?:'d|\ would|\ am|'m|\ was)?(?:\ also|\ just)?
      \ (?:wonder|curious|(?:like|love|need|want|trying)\ to\ (?:know|understand|hear|ask|check))
    )| 请问 | .*(?:吗|呢|什么|怎么|多少|哪|谁)""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST_MARK = re.compile(r"^[ \t]*[-*•][ \t]+|(?<!\S)(?:\(?[1-9a-e]\)|[1-9]\.)[ ]", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bMs\.)\s+"
    r"|(?<=[。！])|(?<=[\u4e00-\u9fff][?!;])|\n+",
)
_NEXT_QUESTION = re.compile(
    rf"(?:,? and(?: also)?|,? also|, plus|;),? "
    rf"(?=(?:{_WH})\b|(?:{_AUXILIARY}) (?:i|we|you|there|the|they|it|any|a)\b)"
    rf"|, and(?: also)? (?=(?:{_AUXILIARY})\b)"
    r"|,(?=另外|还有)",
    re.IGNORECASE,
)
# Only after a question: "if it breaks, who pays?" is one question, not two.
_RUN_ON = re.compile(r", (?=(?:what|why|how|who)\b)", re.IGNORECASE)
_PLAIN_QUESTION = re.compile(rf"(?:what|why|how|who|which|{_AUXILIARY})\b", re.IGNORECASE)
_NEW_SUBJECT = re.compile(
    r"(?:unrelated|separately|by the way|btw|on (?:another|a different) (?:note|subject))\b\W*",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:(?:just )?(?:a|one|two|three|a few|a couple of|some|another|one more|last|next) )?"
    r"(?:quick |short |more )?(?:questions?|things?|ones?)(?: for you)?\s*(?:[:,.-]\s*|$)",
    re.IGNORECASE,
)
# What follows a greeting or thanks and asks for nothing. It may name a topic in passing.
_REMARK = re.compile(
    r"""
      (?:that|this|it|you)(?:'s|'ve|\ is|\ was|\ have)?(?:\ \w+){0,2}?
      \ (?:help\w*|useful|clear\w*|answer\w*|explain\w*|sense|great|settles|needed)\b
    | (?:i'll|i\ will|we'll|talk|speak|have\ a|my\ name\ is)\b
    | (?:i'm|i\ am|im|this\ is)\ (?:(?-i:[A-Z]\w+)(?:[,.!]|\ from\b|$)|new\ here|the\ new\ )
    | (?-i:[A-Z][a-z]+)[.!]?$
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Question:
    text: str
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    questions: tuple[Question, ...]
    statements: tuple[str, ...]
    evidence: str
    courtesy: Courtesy | None


def tidy(text: str) -> str:
    """One form for each character, and none that cannot be encoded."""
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    return re.sub("[\x00\u200b\ufeff]", "", text).replace("’", "'").replace("\r\n", "\n")


def is_question(sentence: str) -> bool:
    return "?" in sentence[-3:] or bool(_QUESTION.match(sentence))


def read_message(text: str) -> Message:
    prose, evidence = separate(tidy(text))
    sentences, courtesy = _sentences(prose)
    questions: list[Question] = []
    statements: list[str] = []
    pending: list[str] = []
    for sentence, listed in sentences:
        if turn := _NEW_SUBJECT.match(sentence):
            sentence, pending = sentence[turn.end() :], []
        if listed or is_question(sentence):
            first, *others = _split_questions(sentence)
            questions.append(Question(first, tuple(pending[-CONTEXT_SENTENCES:])))
            questions.extend(map(Question, others))
            pending = []
        else:
            statements.append(sentence)
            pending.append(sentence)
    if questions and pending:
        last = questions.pop()
        questions.append(Question(last.text, (*last.context, *pending)[:CONTEXT_SENTENCES]))
    return Message(tuple(questions), tuple(statements), evidence, courtesy)


def _split_questions(sentence: str) -> list[str]:
    return [
        piece
        for part in _NEXT_QUESTION.split(sentence)
        for piece in (_RUN_ON.split(part) if _PLAIN_QUESTION.match(part) else [part])
    ]


def _sentences(prose: str) -> tuple[list[tuple[str, bool]], Courtesy | None]:
    """Each sentence without its courtesies, and whether it is an item in a list."""
    blocks = _LIST_MARK.split(prose)
    # One mark is more likely a number that ends a sentence.
    if len(blocks) < 3:
        blocks = [prose]
    found = []
    courtesy: Courtesy | None = None
    for number, block in enumerate(blocks):
        parts = _SENTENCE_END.split(block.strip())
        for place, part in enumerate(parts):
            sentence, kind = strip_courtesy(" ".join(part.split()))
            courtesy = kind or courtesy
            if lead_in := _LEAD_IN.match(sentence):
                sentence = sentence[lead_in.end() :]
            if re.search(r"\w", sentence) and not (courtesy and _is_remark(sentence)):
                listed = number > 0 and place == 0 and not any(map(is_question, parts))
                found.append((sentence, listed))
    return found, courtesy


def _is_remark(sentence: str) -> bool:
    return not is_question(sentence) and bool(_REMARK.match(sentence))
