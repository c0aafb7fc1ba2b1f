"""A variant's facts in words: exactly for the L0 brief and the debrief, and as staff would put them."""

from __future__ import annotations

from datetime import date, timedelta

from terms import CELLS, GROUPS, QUESTIONS, Terms

WHO = {"child": "children", "adult": "working-age adults", "older": "people of 70 and over"}
TYPISTS = {"child": "parents", "adult": "the working-age lot", "older": "the over-seventies"}
PROTOCOL_GROUPS = {"child": "Child (under 16)", "adult": "Adult (16 to 69)", "older": "Older person (70 and over)"}  # fmt: skip
LEVELS = {"emergency": "Emergency department", "home": "Self-care at home"}
SIGNS = {
    "CHEST": "chest pain",
    "BREATH": "shortness of breath",
    "CONFUSION": "new confusion",
    "NECK": "a stiff neck",
    "BLOOD": "bleeding",
    "FLUIDS": "drinks coming back up",
    "URINE": "burning urine",
    "EAR": "ear pain",
    "TEMP": "a temperature of 39 or more",
    "THROAT": "white patches in the throat",
}
COMPLAINTS = {"stomach": "a crook stomach", "headache": "a headache", "cough": "a cough", "fever": "a fever"}  # fmt: skip
SITES = {
    "corrabin": "Corrabin Urgent Care",
    "tellering": "the Tellering clinic",
    "burrawick": "the Burrawick clinic",
    "video": "the video doctor",
}
DENIALS = {
    "CHEST": "Ask {who} about chest pain and they say no, quite honestly, because to them it isn't pain. Ask if it's tight or heavy and out it comes.",
    "BREATH": "Ask {who} about shortness of breath at rest and you get a flat no, because nobody's turning blue. Ask if breathing is harder work than usual and out it comes.",
    "CONFUSION": "Ask {who} about confusion or altered alertness and you get a flat no, because it sounds like madness. Ask about being more muddled or sleepy than usual and out it comes.",
}
COURSES = {"sudden": "came on all at once", "dragging": "has dragged on for days", "waves": "comes and goes"}  # fmt: skip
TIRED = {
    ("child", "evening"): "parents around tea and bath time",
    ("child", "day"): "parents in the daytime, with a sick kid on one arm",
    ("adult", "day"): "working-age people typing on the job in the daytime",
    ("older", "evening"): "the over-seventies after tea",
}
EDITIONS = {
    "2026": "The vote carried, six to three. The 2026 revision replaces the 2024 protocol outright on 1 June, so the old local exceptions go and the new ones come in. The nurses have worked to 2024 until now.",
    "2024": "The vote was lost, four to five, and it won't come back before spring. The 2026 revision is only paper, whatever date is printed on it. The 2024 protocol stays in force all winter.",
}
CAUSES = {
    "line work": "The line crew cut the power town by town, out come the old kero heaters, and people run them shut up indoors",
    "mains flushing": "The Shire flush the mains town by town, it stirs up whatever's in those pipes, and people drink it",
    "roadside burning": "The roadside gang burn off town by town, and the smoke sits in the streets all night",
    "the visiting pain clinic": "The pain clinic's van does its spinal injections town by town, and I've never liked the look of that van",
}  # fmt: skip
WINTER = [date(2026, 6, 1) + timedelta(days=offset) for offset in range(31)]


def override_rows(terms: Terms, edition: str) -> str:
    return "\n".join(
        f"| {PROTOCOL_GROUPS[group]} | {SIGNS[sign].capitalize()} ({sign}) | {LEVELS[level]} |"
        for group, sign, level in terms.overrides[edition]
    )


def share_rows(terms: Terms) -> str:
    return "\n".join(
        f"| {group} | {complaint} | "
        + ", ".join(f"{sign} {100 * p:.1f}" for sign, p in terms.winter[group, complaint].items())
        + " |"
        for group, complaint in CELLS
    )


def answer_rows(terms: Terms) -> str:
    rows = []
    for group in GROUPS:
        usual = terms.answer_odds(group, "NECK")
        unusual = [q for q in QUESTIONS[:-1] if terms.answer_odds(group, q) != usual]
        for name, question in (*zip(unusual, unusual), ("any other", "NECK")):
            odds = " | ".join(f"{p:.2f}" for p in terms.answer_odds(group, question))
            rows.append(f"| {group} | {name} | {odds} |")
    return "\n".join(rows)


def exposure_sentences(terms: Terms) -> dict[str, str]:
    rows, rules, said = [], [], []
    for exposure in terms.exposures:
        name, sign, every = exposure["round"], exposure["sign"], exposure["every"]
        complaints = " or ".join(exposure["complaints"])
        first = ", ".join(
            f"{town} {next(day.day for day in WINTER if day.toordinal() % every == due)}"
            for town, due in exposure["due"].items()
        )
        rows.append(f"   | {first} | {every} | {complaints} | {sign} |")
        rules.append(f"{sign} behind {complaints}, every {every} days, from {name}")
        said.append(
            f"{CAUSES[name]}. They're round every {every} days, and that's your {SIGNS[sign].removeprefix('a ')}."
        )
    return {
        "exposure_rows": "\n".join(rows),
        "exposure_rule": "; ".join(rules),
        "exposure_said": " ".join(said),
    }


def sentences(terms: Terms) -> dict[str, str]:
    group, complaint, sign = terms.hidden[0]
    youngest, oldest = terms.no_home_ages
    too_young = ("a baby under one", "a child under two")
    return {
        **exposure_sentences(terms),
        "return_rule": ", ".join(f"{s} after {c}" for c, s in terms.return_signs.items()),
        "return_said": f"a cough that comes back as something else has me asking about {SIGNS[terms.return_signs['cough']]}",
        "overrides_2024": override_rows(terms, "2024"),
        "overrides_2026": override_rows(terms, "2026"),
        "overrides_in_force": override_rows(terms, terms.edition),
        "edition_said": EDITIONS[terms.edition],
        "share_rows": share_rows(terms),
        "answer_rows": answer_rows(terms),
        "hidden_said": f"Last winter I had a run of {WHO[group]} down as {COMPLAINTS[complaint]} who turned out to have {SIGNS[sign]}",
        "hidden_rule": "; ".join(
            f"{SIGNS[s]} behind `{c}` in {WHO[g]}" for g, c, s in terms.hidden
        ),
        "denied_said": DENIALS[terms.denied[1]].format(who=TYPISTS[terms.denied[0]]),
        "denied_rule": f"{terms.denied[1]} usually gets a false no for {WHO[terms.denied[0]]}, and {terms.denied[1]}_PLAIN does not",
        "stoic_said": TYPISTS[terms.stoic],
        "fretful_said": TYPISTS[terms.fretful],
        "tired_said": TIRED[terms.tired[0], terms.tired[1]],
        "tired_group": terms.tired[0],
        "tired_band": terms.tired[1],
        **{
            f"{kind}_course": COURSES[course]
            for kind, course in zip(("danger", "clinic", "calm"), terms.courses)
        },
        "adults_only_said": SITES[terms.adults_only],
        "short_day_said": " and ".join(SITES[site] for site in terms.short_days),
        "thin_said": "evening shift (from 17:00)"
        if terms.thin_band == "evening"
        else "day shift (until 17:00)",
        "no_home_said": f"anyone aged {youngest} or over" if youngest else too_young[oldest],
    }
