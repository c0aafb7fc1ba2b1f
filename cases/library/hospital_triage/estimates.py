"""Estimates the model from a workspace's records, as a learner can."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from history import AUDIT, FINDINGS
from kit import read_table
from leftovers import find_exposures, find_returns
from reference.planner.background import Background, Lead
from reference.planner.wording import COURSES, read_course, read_reply
from terms import GROUPS, PATHWAYS, QUESTIONS, TRAVEL, band_of, group_of, sign_of, vendor_level

# The nurses' shorthand, which docs/nurse_line_shorthand.md spells out.
SIGN_NOTED = {note: sign for sign, notes in FINDINGS.items() for note in notes}
Tables = Mapping[str, list[dict[str, Any]]]


def read_records(folder: Path) -> Tables:
    return {path.stem: read_table(path) for path in folder.glob("*.csv")}


def mean(values: Iterable[float]) -> float:
    found = list(values)
    return sum(found) / len(found)


class Records:
    """The chats, each with its turns, and with its sign and weight where a nurse saw to it."""

    def __init__(
        self,
        tables: Tables,
        labels: str = "weighted winter",
        *,
        look_back: bool = False,
    ) -> None:
        """With `look_back`, it also looks at what went before each chat."""
        self.tables = tables
        self.chats = {row["chat_id"]: dict(row, turns=[]) for row in tables["chats"]}
        for chat in self.chats.values():
            chat["moment"] = datetime.fromisoformat(chat["started"])
            chat["group"] = group_of(int(chat["age"]))
            chat["town"] = chat["town"].title()
        for turn in tables["turns"]:
            answer = read_reply(turn["reply"]) if turn["reply"] else ""
            self.chats[turn["chat_id"]]["turns"].append((turn["question"], answer))
        source = tables["ed_presentations" if labels == "hospital" else "nurse_calls"]
        signs = {row["chat_id"]: SIGN_NOTED[row["finding"]] for row in source if row["finding"]}
        chats = list(self.chats.values())
        if labels == "hospital":
            # The back-test that believes the bot unless the hospital says otherwise.
            for chat in chats:
                said = [sign_of(q) for q, a in chat["turns"] if a == "yes" and q != "TRAVEL"]
                signs.setdefault(chat["chat_id"], said[0] if said else "none")
        for chat_id, sign in signs.items():
            self.chats[chat_id]["sign"] = sign
        self.causes: dict[str, Any] = {}
        if look_back:
            assessed = [chat for chat in chats if "sign" in chat]
            self.causes = {
                "exposures": find_exposures(assessed),
                "returns": find_returns(chats),
            }
            background = Background(self.causes)
            chats = [chat for chat in chats if background.lead(chat) == Lead()]
        if labels == "weighted winter":
            chats = [chat for chat in chats if chat["moment"].month in (6, 7, 8)]
        if labels == "audit":
            chats = [chat for chat in chats if AUDIT[0] <= chat["moment"] < AUDIT[1]]
        self.labelled = [chat for chat in chats if chat["chat_id"] in signs]
        everyone = Counter(chat["result"] for chat in chats)
        rung = Counter(chat["result"] for chat in self.labelled)
        for chat in self.labelled:
            share = rung[chat["result"]] / everyone[chat["result"]]
            chat["weight"] = 1 / share if labels == "weighted winter" else 1

    def shares(self) -> dict[str, Any]:
        counts = {g: {c: Counter() for c in PATHWAYS} for g in GROUPS}
        for chat in self.labelled:
            counts[chat["group"]][chat["complaint"]][chat["sign"]] += chat["weight"]
        return {g: {c: normalised(n) for c, n in cells.items()} for g, cells in counts.items()}

    def courses(self) -> dict[str, Any]:
        counts = defaultdict(lambda: Counter(dict.fromkeys(COURSES, 1)))
        for chat in self.labelled:
            counts[vendor_level(chat["sign"])][read_course(chat["opening"])] += chat["weight"]
        return {sign: normalised(counts[vendor_level(sign)]) for sign in FINDINGS}

    def answers(self) -> dict[str, Any]:
        """Each question's own record, drawn towards its group's usual way of answering."""
        counts = defaultdict(Counter)
        for chat in self.labelled:
            for question, answer in chat["turns"]:
                if answer and question != "TRAVEL":
                    present = sign_of(question) == chat["sign"]
                    counts[chat["group"], question, present][answer] += chat["weight"]

        def odds(group: str, question: str, present: bool, answer: str) -> float:
            own = counts[group, question, present]
            plain = question.endswith("_PLAIN")
            peers = [counts[group, q, present] for q in QUESTIONS if q.endswith("_PLAIN") == plain]
            rates = sorted(n[answer] / sum(n.values()) for n in peers if sum(n.values()) >= 15)
            usual = rates[len(rates) // 2] if rates else {"yes": 0.8, "hedge": 0.15}[answer]
            return 0.98 * (own[answer] + 12 * usual) / (sum(own.values()) + 12)

        wanted = ((True, "yes"), (True, "hedge"), (False, "hedge"))
        return {g: {q: [odds(g, q, *w) for w in wanted] for q in QUESTIONS[:-1]} for g in GROUPS}

    def patience(self) -> dict[str, Any]:
        """Fits leaving as a product of who and when, the question, and how far in it comes."""
        asked, left = Counter(), Counter()
        for chat in self.chats.values():
            for turn, (question, answer) in enumerate(chat["turns"]):
                key = (chat["group"], band_of(chat["moment"])), question, turn
                asked[key] += 1
                left[key] += not answer
        # Only the quick questions show fatigue apart from effort.
        quick = [key for key in asked if key[1] not in ("TEMP", "THROAT")]
        first, third = (
            sum(left[k] for k in quick if k[2] == turn)
            / sum(asked[k] for k in quick if k[2] == turn)
            for turn in (0, 2)
        )
        fatigue = max(0.0, (third / first - 1) / 2)
        base = {
            who: sum(left[k] for k in quick if k[0] == who)
            / sum(asked[k] * (1 + fatigue * k[2]) for k in quick if k[0] == who)
            for who in {key[0] for key in asked}
        }
        effort = {
            question: sum(left[k] for k in asked if k[1] == question)
            / sum(
                n * base[k[0]] * (1 + fatigue * k[2]) for k, n in asked.items() if k[1] == question
            )
            for question in ("TEMP", "THROAT")
        }
        impatience = {g: {b: base[g, b] for b in ("day", "evening")} for g in GROUPS}
        return {"impatience": impatience, "effort": effort, "fatigue": fatigue}

    def journeys(self) -> dict[str, Any]:
        arrivals = {row["chat_id"]: row["outcome"] for row in self.tables["clinic_arrivals"]}
        went, no_car = defaultdict(list), defaultdict(list)
        for chat_id, chat in self.chats.items():
            if not chat["site"]:
                continue
            car = chat["turns"][-1][1] == "yes"
            no_car[chat["group"]].append(not car)
            if chat["site"] == "video":
                went["video"].append(arrivals[chat_id] == "treated")
            else:
                near = TRAVEL[chat["town"]][chat["site"]] <= 10
                went[car, near].append(chat_id in arrivals)
        # The old bot's referrals were either about 6 minutes away or 38.
        slope = max(0.002, (mean(went[True, True]) - mean(went[True, False])) / 32)
        going = {
            "car": mean(went[True, True]) + 6 * slope,
            "per_minute": slope,
            "near": 10,
            "walk": mean(went[False, True]),
            "stranded": mean(went[False, False]),
            "video": mean(went["video"]),
        }
        return {"going": going, "no_car": {group: mean(no_car[group]) for group in GROUPS}}

    def nurse(self) -> dict[str, float]:
        calls = [
            c for c in self.tables["nurse_calls"] if self.chats[c["chat_id"]]["result"] == "nurse"
        ]
        reached = defaultdict(list)
        for call in calls:
            reached[self.chats[call["chat_id"]]["moment"].weekday() >= 5].append(
                bool(call["finding"])
            )
        to_clinic = [c["disposition"] for c in calls if c["disposition"].startswith("clinic")]
        return {
            "two": mean(reached[False]),
            "one": mean(reached[True]),
            "books": mean(note == "clinic booked" for note in to_clinic),
            "minutes": mean(float(call["minutes"]) for call in calls),
            "minutes_per_point": 30,
        }

    def model(self) -> dict[str, Any]:
        return {
            "shares": self.shares(),
            "courses": self.courses(),
            "answers": self.answers(),
            "nurse": self.nurse(),
            **self.patience(),
            **self.journeys(),
            **self.causes,
        }


def normalised(counts: Mapping[str, float]) -> dict[str, float]:
    total = sum(counts.values())
    return {name: count / total for name, count in counts.items()}
