"""How patients put things."""

from __future__ import annotations

import random

from terms import sign_of

# sign: (ways to say that it is there, ways to say that it is not)
PHRASES = {
    "CHEST": (("like a band round the chest", "can't shift this weight on the chest", "chest is aching into the arm"), ("chest is fine", "nothing in the chest", "no trouble there")),
    "BREATH": (("puffing just sitting here", "can't finish a sentence", "gasping after a few steps"), ("breathing is normal", "no trouble with breathing", "breathing fine")),
    "CONFUSION": (("all muddled since lunch", "not making any sense", "keeps drifting off mid sentence"), ("sharp as ever, all normal", "head is clear", "nothing like that")),
    "NECK": (("neck is stiff as a board", "can't get chin down to chest", "neck has locked right up"), ("neck moves fine", "neck is normal", "nothing wrong with the neck")),
    "BLOOD": (("there was blood in it", "it wouldn't stop coming up red", "black like tar"), ("none that I saw", "all a normal colour", "nothing like that")),
    "FLUIDS": (("it all comes straight back up", "hasn't kept a drink down all day", "even water comes up"), ("drinking fine", "no trouble drinking", "drinks are staying down fine")),
    "URINE": (("burns like anything", "can't wee without it stinging", "stings every time"), ("waterworks are fine", "weeing is normal", "no trouble there")),
    "EAR": (("left ear is throbbing", "can't lie on that ear", "ear is killing and weeping"), ("ears are fine", "nothing in the ears", "both ears normal")),
    "TEMP": (("thermometer says 39.6", "won't come down from 39.4", "just read 40.1"), ("37.2 so normal", "only 37.8, that's fine", "thermometer says normal")),
    "THROAT": (("white spots all over the back", "can't see the tonsils for white muck", "big white patches"), ("throat looks clear", "nothing white in there", "looks normal to me")),
    "TRAVEL": (("car is in the drive", "neighbour can drive", "got the ute"), ("car is off the road", "nobody here drives", "stuck at home without wheels")),
}  # fmt: skip
LEADS = {
    "yes": ("Yes", "yes", "yeah", "Yep", "nah yeah", "afraid so"),
    "no": ("No", "no", "nah", "Nope", "yeah nah", "no not at all"),
}
HEDGES = (
    "maybe a little",
    "not really, just a touch",
    "hard to say",
    "sort of",
    "only a bit, not worth a fuss",
    "I don't think so but not sure",
    "could be, not sure",
    "no more than a bit",
    "possibly? not sure",
    "not much, maybe now and then",
)
LATER_HEDGES = ("maybe, hard to tell", "a touch I suppose", "yeah sort of, not sure", "no, well, maybe a bit")  # fmt: skip
TAILS = ("", "", "", "", ".", " sorry", " thanks", "!")

COMPLAINTS = {
    "stomach": ("crook in the stomach", "tummy pain", "upset gut", "belly ache and feeling sick"),
    "headache": ("bad headache", "sore head", "thumping head", "headache"),
    "cough": ("nasty cough", "coughing a lot", "barking cough", "cough and a runny nose"),
    "fever": ("hot and shivery", "fever", "burning up", "sweats and chills"),
}
# The last two of each are not in the history.
COURSES = {
    "sudden": ("came on all of a sudden", "started out of the blue", "was right an hour ago", "hit all at once", "started suddenly", "suddenly hit this arvo", "came out of nowhere, all at once"),
    "dragging": ("been going for days", "had it all week", "has dragged on since last week", "fourth day of it now", "same for days now", "dragging on for a week", "five days of this"),
    "waves": ("comes and goes", "on and off", "coming in waves", "eases then comes back", "keeps coming back", "off and on", "goes away and comes back in waves"),
}  # fmt: skip
MOODS = ("", "", "", "Really worried.", "Probably nothing.", "Sorry to bother you.", "Please help!!", "What should we do?", "Tried paracetamol.")  # fmt: skip
CHILDREN = ("My son", "My daughter", "Our youngest", "My boy", "My girl")


def opening(rng: random.Random, group: str, complaint: str, course: str, *, later: bool) -> str:
    who = f"{rng.choice(CHILDREN)}: " if group == "child" else ""
    how = rng.choice(COURSES[course] if later else COURSES[course][:-2])
    return f"{who}{rng.choice(COMPLAINTS[complaint])}, {how}. {rng.choice(MOODS)}".strip()


def reply(rng: random.Random, group: str, question: str, answer: str, *, later: bool) -> str:
    if answer == "hedge":
        text = rng.choice(HEDGES + LATER_HEDGES if later else HEDGES)
    else:
        form = rng.random()
        lead = rng.choice(LEADS[answer])
        phrase = rng.choice(PHRASES[sign_of(question)][answer == "no"])
        text = lead if form < 0.45 else f"{lead}, {phrase}" if form < 0.88 else phrase
    if group == "child" and question != "TRAVEL" and rng.random() < 0.2:
        text = f"just checked, {text}"
    return text + rng.choice(TAILS)
