"""From a message and its scores to the topics that a person answers."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from stakeholders.routing import cues
from stakeholders.routing.base import Exchange, Routing
from stakeholders.routing.encoder import Array
from stakeholders.routing.message import Message, Question, read_message, tidy
from stakeholders.routing.patterns import gates_met
from stakeholders.routing.scoring import Scorer
from stakeholders.routing.words import length, words
from stakeholders.script import Person

MAX_QUESTIONS = 8
MAX_EVIDENCE_WORDS = 40
SHORTEST_SENTENCE = 3
LONGEST_PHRASE = 4

# All on the scorer's scale, where zero is good enough to answer.
FACT_MARGIN = 0.1
UNSURE_BELOW = 0.45
CONTEXT_LIFT = 1.5
SECOND_TRY_DISCOUNT = 0.25
CLEAR = 0.45
GATE_BONUS = 0.5


@dataclass(frozen=True)
class Match:
    topic: int
    score: float


def _best(scores: Array) -> Match:
    return Match(int(scores.argmax()), float(scores.max()))


def _unanswered(matches: Sequence[Match]) -> bool:
    return all(match.score < 0 for match in matches)


class Decision:
    """The routing of one message."""

    def __init__(
        self, person: Person, scorer: Scorer, text: str, history: Sequence[Exchange]
    ) -> None:
        self._person = person
        self._scorer = scorer
        self._message = message = read_message(text)
        self._prose = " ".join((*message.statements, *(each.text for each in message.questions)))
        self._history = history
        self._previous = history[-1] if history else None
        self._gates = gates_met(person, text)
        self._hit = np.array([topic.id in self._gates for topic in person.topics])
        self._strictness = FACT_MARGIN * np.array([bool(topic.facts) for topic in person.topics])
        self._raw = functools.cache(scorer.scores)

    def routing(self) -> Routing:
        message = self._message
        questions = _questions(message)
        if not questions and not message.evidence:
            return Routing(intent=message.courtesy or "unsure")
        if _are_keywords(questions):
            return Routing()
        honest = [
            question
            for question in map(self._without_its_list, questions)
            if not (cues.is_fishing(question.text) or self._reels_off_topics(question.text))
        ]
        if questions and not honest:
            return self._for_a_cited_record()

        matches = [match for question in honest for match in self._matches(question)]
        if _unanswered(matches) and len(honest) > 1:
            matches.append(self._as_a_whole(honest))
        if _unanswered(matches) and message.evidence:
            matches += self._from_evidence(honest)
        if _unanswered(matches) and self._shows_a_record():
            matches.append(self._closest(self._hit, self._prose))
        topics = [self._person.topics[match.topic].id for match in matches if match.score >= 0]
        if topics:
            return Routing(tuple(dict.fromkeys(topics)), self._gates | self._still_open(topics))
        near = any(match.score >= -UNSURE_BELOW for match in matches)
        return Routing((), self._gates, "unsure" if near else "question")

    def _without_its_list(self, question: Question) -> Question:
        """A whole question may go on to instances after a colon. They earn nothing themselves."""
        head, colon, _ = question.text.partition(": ")
        if colon and length(head) > 2 * SHORTEST_SENTENCE and self._reels_off_topics(question.text):
            return replace(question, text=f"{head}?")
        return question

    def _for_a_cited_record(self) -> Routing:
        """A long request reads like a list, but a record cited beside it still earns its gate."""
        message = self._message
        said = " ".join((message.evidence, *message.statements))
        cited = gates_met(self._person, " ".join(re.findall(r"\S*\d{4}\S*", said)))
        among = np.array([topic.id in cited for topic in self._person.topics])
        if not among.any():
            return Routing()
        topic = self._person.topics[self._closest(among, self._prose).topic]
        return Routing((topic.id,), self._gates)

    def _still_open(self, topics: Sequence[str]) -> frozenset[str]:
        """Evidence holds for as long as the conversation stays on its topic."""
        unbroken = {name for name in topics if self._person.topic(name).requires}
        found: set[str] = set()
        for exchange in reversed(self._history):
            if not (unbroken := unbroken.intersection(exchange.topics) - found):
                break
            found |= unbroken & gates_met(self._person, exchange.question)
        return frozenset(found)

    def _scores(self, text: str) -> Array:
        scores = self._raw(text) - self._strictness
        # A keyword that happens to satisfy a gate's pattern is not a question about it.
        if self._is_bare():
            return np.where(self._hit, np.minimum(scores, -UNSURE_BELOW), scores)
        return scores + GATE_BONUS * self._hit

    def _is_bare(self) -> bool:
        prose = self._prose
        if self._message.evidence:
            return not prose
        return length(prose) < SHORTEST_SENTENCE or (
            not re.search(r"\d", prose) and bool(cues.bare_words(prose))
        )

    def _reels_off_topics(self, text: str) -> bool:
        if cues.is_enumeration(text):
            return self._scorer.topics_named(words(text)) >= 3
        pile = cues.longest_pile(text)
        if len(pile) > LONGEST_PHRASE and self._scorer.topics_named(pile) >= 4:
            return True
        bare = cues.bare_words(text)
        # A terse question is bare words too, but they seldom each belong to a different topic.
        enough = 2 if len(bare) >= 7 else 4 if len(bare) == 4 else 3
        return self._scorer.topics_named(bare) >= enough

    def _matches(self, question: Question) -> list[Match]:
        if halves := self._split(question):
            return halves
        alone = _best(self._scores(question.text))
        first = self._stands_first(question)
        if first and cues.is_qualifier(question.text) and (carried := self._follow_up(question)):
            return [carried]
        vague = cues.is_vague(question.text)
        if alone.score >= CLEAR and not vague:
            return [alone]
        match = max((alone, *self._in_context(question)), key=lambda match: match.score)
        if first and vague and match is alone and alone.score < CLEAR:
            match = Match(alone.topic, -UNSURE_BELOW)
        if first and match.score < 0 and self._carries_on(question, match):
            return [self._follow_up(question) or match]
        return [match]

    def _carries_on(self, question: Question, nearest: Match) -> bool:
        if cues.is_follow_up(question.text):
            return True
        if not self._previous:
            return False
        almost = self._earlier_topics()[nearest.topic] and nearest.score >= -UNSURE_BELOW
        return bool(almost) or cues.echoes(question.text, self._previous.reply)

    def _stands_first(self, question: Question) -> bool:
        """Anywhere else in a message, "why is that?" refers to the message itself."""
        message = self._message
        first = not message.questions or question is message.questions[0]
        return first and length(" ".join(question.context)) <= 2 * SHORTEST_SENTENCE

    def _split(self, question: Question) -> list[Match]:
        """Two subjects joined by "and", or by a full stop in a message that has no question."""
        parts = (
            self._message.statements
            if not self._message.questions and len(self._message.statements) > 1
            else re.split(r"\band\b|\bas well as\b|以及", question.text)
        )
        if not 2 <= len(parts) <= 4:
            return []
        found = (_best(self._scores(part)) for part in parts if not cues.is_vague(part))
        clear = [match for match in found if match.score >= CLEAR]
        if len({match.topic for match in clear}) < 2:
            return []
        # Two subjects pull the whole in two directions. One subject is clearest when whole.
        whole = _best(self._scores(question.text))
        return clear if whole.score < max(match.score for match in clear) else []

    def _in_context(self, question: Question) -> Iterator[Match]:
        if not question.context:
            return
        # A question with its own subject may have left the context behind.
        own = self._scores(question.text)
        ceiling = np.inf if cues.points_back(question.text) else own + CONTEXT_LIFT
        for context in dict.fromkeys((question.context, *zip(question.context, strict=True))):
            together = self._scores(" ".join((*context, question.text)))
            yield _best(np.minimum(together, ceiling))

    def _as_a_whole(self, questions: Sequence[Question]) -> Match:
        """Several questions may be one, put in several ways."""
        said = (part for question in questions for part in (*question.context, question.text))
        return _best(self._scores(" ".join(said)) - SECOND_TRY_DISCOUNT)

    def _earlier_topics(self) -> Array:
        routed = self._previous.topics if self._previous else ()
        return np.array([topic.id in routed for topic in self._person.topics])

    def _follow_up(self, question: Question) -> Match | None:
        earlier = self._earlier_topics()
        if not (self._previous and earlier.any()):
            return None
        together = _best(self._scores(f"{tidy(self._previous.question)} {question.text}"))
        if together.score >= CLEAR and earlier.sum() == 1:
            return together
        # Otherwise the subject has not changed. Among several, it is the closest.
        return self._closest(earlier, question.text)

    def _closest(self, among: Array, text: str) -> Match:
        """Good enough to answer, for a message that has earned one of these topics another way."""
        return Match(_best(np.where(among, self._raw(text), -np.inf)).topic, 0)

    def _from_evidence(self, questions: Sequence[Question]) -> list[Match]:
        """For a question that only makes sense with what was pasted beside it."""
        asked = " ".join(question.text for question in questions)
        pasted = " ".join(list(dict.fromkeys(words(self._message.evidence)))[:MAX_EVIDENCE_WORDS])
        scores = self._scores(f"{asked} {pasted}")
        if not asked:
            # Evidence with no word of its own answers a request for it, or asks nothing.
            wanted = self._hit & self._earlier_topics()
            return [Match(_best(wanted).topic, 0) if wanted.any() else Match(0, -UNSURE_BELOW)]
        if not any(cues.points_back(question.text) for question in questions):
            return [_best(scores - SECOND_TRY_DISCOUNT)]
        return [_best(scores)]

    def _shows_a_record(self) -> bool:
        """Whether the message holds what a gate wants, and does little but point at it."""
        if not self._hit.any() or self._is_bare():
            return False
        asked = [question.text for question in self._message.questions]
        if self._message.evidence:
            return any(map(cues.is_about_the_paste, asked or self._message.statements))
        return cues.is_about_the_paste(self._prose)


def _questions(message: Message) -> tuple[Question, ...]:
    if message.questions or not message.statements:
        return message.questions[:MAX_QUESTIONS]
    return (Question(" ".join(message.statements)),)


def _are_keywords(questions: Sequence[Question]) -> bool:
    return len(questions) >= 3 and sum(length(each.text) for each in questions) < 2 * len(questions)
