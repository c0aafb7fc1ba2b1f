"""The labelled lines that a person's classifier learns from."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

from stakeholders.routing.message import tidy
from stakeholders.routing.words import content_words
from stakeholders.script import Person, Topic

MAX_ANSWER_SENTENCES = 6
DECOY_WORDS_PER_TOPIC = 4
# A near miss names a topic's subject and asks something else about it. Putting the subject into
# idle questions teaches the classifier that the noun alone is not enough.
DECOY_FRAMES = (
    "Who supplies the {}?",
    "How many {} are there?",
    "What is the {} made of?",
    "Where is the {} kept?",
    "Do you like the {}?",
    "Which company does the {}?",
    "Who looks after the {}?",
    "What brand is the {}?",
    "When did you first get the {}?",
    "Can I buy a new {}?",
    "Is there a course on {}?",
    "How big is the {}?",
)


@dataclass(frozen=True)
class TopicLessons:
    questions: tuple[str, ...]
    hints: tuple[str, ...]

    @classmethod
    def of(cls, topic: Topic) -> Self:
        questions = _tidied(topic.about, *topic.examples)
        name = re.sub(r"[_\W]+", " ", topic.id)
        said = re.split(r"(?<=[.!?])\s+|[。！？\n]", topic.answer)
        telling = [line for line in said if len(content_words(line)) > 2][:MAX_ANSWER_SENTENCES]
        # An id like "t3" says nothing. The summary appears twice, as it outweighs one example.
        hints = _tidied(name if re.search(r"[^\W\d]{3}", name) else "", topic.about, *telling)
        return cls(questions or _tidied(name) or ("?",), hints)


@dataclass(frozen=True)
class Lessons:
    """Hashable, and blind to the rest of the script, so that it can key a cache."""

    topics: tuple[TopicLessons, ...]
    not_about: tuple[str, ...]

    @classmethod
    def of(cls, person: Person) -> Self:
        return cls(tuple(map(TopicLessons.of, person.topics)), _tidied(*person.not_about))

    def labelled(self) -> list[tuple[str, int]]:
        """Every question, then every hint, each with the number of its topic."""
        numbered = list(enumerate(self.topics))
        return [(line, number) for number, topic in numbered for line in topic.questions] + [
            (line, number) for number, topic in numbered for line in topic.hints
        ]

    def decoys(self) -> list[str]:
        subjects = set()
        for topic in self.topics:
            uses = Counter(word for line in topic.questions for word in set(content_words(line)))
            ranked = sorted(uses, key=lambda word: (-uses[word], -len(word), word))
            subjects.update(ranked[:DECOY_WORDS_PER_TOPIC])
        english = sorted(word for word in subjects if word.isascii())
        return [frame.format(word) for word in english for frame in DECOY_FRAMES]


def _tidied(*lines: str) -> tuple[str, ...]:
    return tuple(tidy(line).strip() for line in lines if line.strip())
