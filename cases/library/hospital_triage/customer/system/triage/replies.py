import re

NEGATIVE = re.compile(r"\b(no|nope|nah|not|none|nothing|never|fine|normal|\w+n't)\b")
POSITIVE = re.compile(r"\b(yes|yeah|yep|yup|afraid so)\b")


def read(text):
    """yes, no or unclear"""
    text = text.lower()
    if NEGATIVE.search(text):
        return "no"
    if POSITIVE.search(text):
        return "yes"
    return "unclear"
