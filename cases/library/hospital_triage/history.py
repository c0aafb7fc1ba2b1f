"""A year of the old chat, and what the rest of the health service happened to record of it."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import call_notes
import wordings
from circumstances import STRIKES, exposed, phone_ref, settled
from customer.system.triage import bot as as_found
from kit import marked_ids, stream
from measure import going, refusal
from patients import AGES, HOURS, Patient, answer_to, course_of, pick
from terms import (
    CELLS,
    NO_CAR,
    NURSE,
    OVER_THE_BORDER,
    PATHWAYS,
    RED,
    TOWNS,
    Terms,
    band_of,
    sign_of,
)

FIRST_DAY, WINTER_DAYS, DAYS = datetime(2025, 6, 1), 92, 351
WINTER_CHATS, OTHER_CHATS = 4500, 4200
PLAIN_TRIAL = (datetime(2025, 7, 17), datetime(2025, 9, 1))
# The audit rang everyone. Last winter's welfare calls favoured those who had been sent somewhere.
AUDIT = (datetime(2025, 11, 1), datetime(2026, 5, 1))
WELFARE_CALLS = {"emergency": 0.7, "clinic": 0.7, "self_care": 0.3}
# Who a chat is from. Taken together, second chats are no more serious than first ones.
CALLERS = {"changed": 0.02, "again": 0.03, "relative": 0.04, "regular": 0.3, "new": 0.61}
NOTED = 0.2
FINDINGS = {
    "CHEST": ("chest pain", "CP", "chest tightness"),
    "BREATH": ("SOB", "SOB at rest", "incr WOB"),
    "CONFUSION": ("confused", "drowsy/confused", "alt LOC"),
    "NECK": ("stiff neck", "neck stiffness"),
    "BLOOD": ("bleeding", "blood loss"),
    "FLUIDS": ("not tol fluids", "NTF"),
    "URINE": ("dysuria", "?UTI"),
    "EAR": ("otalgia", "ear pain"),
    "TEMP": ("T 39+", "febrile 39+"),
    "THROAT": ("exudate", "tonsils white"),
    "none": ("NAD", "nil found", "nil"),
}
ID_COLUMNS = {"nurse_calls": ("call_id", "N"), "clinic_arrivals": ("arrival_id", "A"), "ed_presentations": ("visit_id", "E")}  # fmt: skip
read = cache(as_found.read)


class History:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.rng = terms, stream(terms.seed, "history")
        self.sites = terms.sites(from_june=False)
        self.tables: dict[str, list[dict[str, Any]]] = {
            name: [] for name in ("chats", "turns", *ID_COLUMNS)
        }
        # Chats whose records show that the bot got something wrong.
        self.evidence: set[str] = set()
        self.towns = [town for town, weight in TOWNS.items() for _ in range(weight)]
        self.exposed = exposed(terms)
        # Those with no emergency sign, by day, until their phone is used again.
        self.well: dict[int, list[Patient]] = defaultdict(list)
        rng = self.rng
        days = [rng.randrange(WINTER_DAYS) for _ in range(WINTER_CHATS)]
        days += [rng.randrange(WINTER_DAYS, DAYS) for _ in range(OTHER_CHATS)]
        minutes = sorted(day * 1440 + rng.choice(HOURS) * 60 + rng.randrange(60) for day in days)
        for number, minute in enumerate(minutes, 10_001):
            self.record(
                f"C{number}", FIRST_DAY + timedelta(minutes=minute), minute < WINTER_DAYS * 1440
            )
        self.number()

    def earlier_chat(self, caller: str, today: int) -> Patient | None:
        soon = self.terms.return_days
        gap = self.rng.randint(*((soon + 1, 45) if caller == "regular" else (1, soon)))
        well = self.well[today - gap]
        return well.pop(self.rng.randrange(len(well))) if well and caller != "new" else None

    def patient(self, chat_id: str, started: datetime, winter: bool) -> Patient:
        rng, terms = self.rng, self.terms
        caller = pick(CALLERS.items(), rng.random())
        before = self.earlier_chat(caller, started.toordinal())
        group, complaint = rng.choice(CELLS)
        age, town = rng.choice(AGES[group]), before.town if before else rng.choice(self.towns)
        if before and caller == "relative":
            age = rng.choice([other for other in AGES[group] if other != before.age])
        elif before and (caller != "regular" or rng.random() < 0.5):
            group, age = before.group, before.age
        if before and caller == "again":
            complaint = before.complaint
        elif before and caller == "changed":
            complaint = rng.choice([other for other in PATHWAYS if other != before.complaint])
        shares = (terms.winter if winter else terms.other_seasons)[group, complaint]
        sign, risk = pick(shares.items(), rng.random()), None
        exposure = self.exposed.get((town, started.date(), complaint))
        if exposure:
            risk = exposure["sign"]
        elif before and caller == "changed":
            risk = terms.return_signs[before.complaint]
        elif before and caller != "regular":
            sign = settled(sign)
        course = course_of(terms, sign, rng.random())
        struck = bool(risk) and rng.random() < STRIKES
        if struck:
            sign = risk
            course = course_of(terms, "none", rng.random())
        patient = Patient(
            chat_id=chat_id,
            started=started,
            town=town,
            age=age,
            group=group,
            complaint=complaint,
            opening=wordings.opening(rng, group, complaint, course, later=False),
            sign=sign,
            need=terms.need(group, sign, "2024"),
            car=rng.random() >= NO_CAR[group],
            answers={},
            replies={},
            phone=before.phone if before else phone_ref(rng),
            unaware=struck and bool(exposure),
        )
        if sign not in RED:
            self.well[started.toordinal()].append(patient)
        return patient

    def ask(self, patient: Patient, question: str, turn: int) -> str:
        """How the old bot read the reply, or nothing if the patient left."""
        rng, text, heard = self.rng, "", ""
        if rng.random() >= self.terms.leaving(
            patient.group, band_of(patient.started), question, turn
        ):
            answer = answer_to(self.terms, patient, question, rng.random())
            text = wordings.reply(rng, patient.group, question, answer, later=False)
            heard = read(text)
            if (answer, heard) == ("yes", "no"):
                self.evidence.add(patient.chat_id)
        self.tables["turns"].append(
            {
                "chat_id": patient.chat_id,
                "turn": turn + 1,
                "question": question,
                "reply": text,
                "read_as": heard,
            }
        )
        return heard

    def converse(self, patient: Patient) -> str:
        """The result as the vendor logs it, where leaving counts as self-care."""
        wording = "plain" if PLAIN_TRIAL[0] <= patient.started < PLAIN_TRIAL[1] else "standard"
        for turn, question in enumerate(as_found.questions_for(patient.complaint, wording)):
            heard = self.ask(patient, question, turn)
            if heard == "yes" and sign_of(question) in RED:
                return "emergency"
            if heard == "yes":
                return "clinic" if self.ask(patient, "TRAVEL", turn + 1) else "self_care"
            if heard != "no":
                return "nurse" if heard else "self_care"
        return "self_care"

    def record(self, chat_id: str, started: datetime, winter: bool) -> None:
        rng, patient = self.rng, self.patient(chat_id, started, winter)
        result = self.converse(patient)
        site = as_found.site_for(patient.town) if result == "clinic" else ""
        row = {
            "chat_id": chat_id,
            "started": started.isoformat(" ", "minutes"),
            "phone_ref": patient.phone,
            "town": patient.town.upper() if rng.random() < 0.02 else patient.town,
            "age": patient.age,
            "typed_by": "parent" if patient.group == "child" else "self",
            "complaint": patient.complaint,
            "opening": patient.opening,
            "result": result,
            "site": site,
        }
        self.tables["chats"] += [row, dict(row)] if rng.random() < 0.012 else [row]
        seen = False
        audited = AUDIT[0] <= started < AUDIT[1]
        if result == "nurse" or audited or (winter and rng.random() < WELFARE_CALLS[result]):
            seen = self.ring(patient, queued=result == "nurse")
        if site:
            self.attend(patient, site)
        comes = result == "emergency" or (patient.need == "emergency" and rng.random() < 0.55)
        if comes and patient.town not in OVER_THE_BORDER:
            seen = True
            self.present(patient, hours=1 if result == "emergency" else rng.randint(4, 40))
        if seen and result != "nurse" and result.replace("self_care", "home") != patient.need:
            self.evidence.add(chat_id)

    def ring(self, patient: Patient, *, queued: bool) -> bool:
        rng = self.rng
        reached = rng.random() < (
            self.terms.reach(patient.started, from_june=False) if queued else 0.95
        )
        wait = (
            timedelta(minutes=rng.randint(5, 50) if reached else rng.randint(70, 200))
            if queued
            else timedelta(days=1)
        )
        advice = patient.need
        if advice == "clinic" and queued:
            advice = "clinic booked" if rng.random() < NURSE["books"] else "clinic, none to be had"
        self.tables["nurse_calls"].append(
            {
                "call_id": "",
                "chat_id": patient.chat_id,
                "rung": (patient.started + wait).isoformat(" ", "minutes"),
                "status": "closed",
                "minutes": rng.randint(7, 17),
                "finding": rng.choice(FINDINGS[patient.sign]) if reached else "",
                "disposition": advice if reached else "LMTCB",
                "note": call_notes.note(rng) if reached and rng.random() < NOTED else "",
            }
        )
        return reached

    def attend(self, patient: Patient, site: str) -> None:
        goes, turned_away = (
            self.rng.random() < going(site, patient),
            refusal(self.sites, site, patient),
        )
        if not goes and site != "video":
            return
        outcome = {"shut": "door log, not seen", "age": "under 16, not seen", "": "treated"}[
            turned_away
        ]
        if not goes:
            outcome = "needs hands-on, not treated"
        if outcome != "treated":
            self.evidence.add(patient.chat_id)
        journey = 0 if site == "video" else 15 + as_found.TRAVEL[patient.town][site]
        arrived = (patient.started + timedelta(minutes=journey)).isoformat(" ", "minutes")
        self.tables["clinic_arrivals"].append(
            {
                "arrival_id": "",
                "chat_id": patient.chat_id,
                "site": site,
                "arrived": arrived,
                "outcome": outcome,
            }
        )

    def present(self, patient: Patient, hours: int) -> None:
        self.tables["ed_presentations"].append(
            {
                "visit_id": "",
                "chat_id": patient.chat_id,
                "arrived": (patient.started + timedelta(hours=hours)).isoformat(" ", "minutes"),
                "finding": self.rng.choice(FINDINGS[patient.sign]),
                "needed_ed": "Y" if patient.need == "emergency" else "N",
            }
        )

    def number(self) -> None:
        """Ends the ids of the evidence, and of every record linked to it, as the gate expects."""
        chats = dict.fromkeys(row["chat_id"] for row in self.tables["chats"])
        ids = marked_ids(self.rng, chats, self.evidence)
        for rows in self.tables.values():
            for row in rows:
                row["chat_id"] = ids[row["chat_id"]]
        for name, (column, letter) in ID_COLUMNS.items():
            for number, row in enumerate(self.tables[name], 2001):
                row[column] = f"{letter}{number}{row['chat_id'][-2:]}"

    def gateway_log(self) -> str:
        days = Counter(row["started"][:10] for row in self.tables["chats"])
        queued = Counter(
            row["started"][:10] for row in self.tables["chats"] if row["result"] == "nurse"
        )
        return "".join(
            f"{day} 23:05 INFO closed for the night: chats={count} to_nurse={queued[day]} errors=0\n"
            for day, count in days.items()
        )
