"""Write down what staff say as rules: their signs, their remedies and a short queue."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

terms, rule = strategy.TERMS, strategy.rule
signs = {
    "signs": [terms.tells["safe_account"][0], "name_mismatch", "shared_payee"],
    "at_least": 1,
    "otherwise": "warn",
}
remedy = {scam: "hold" if scam == terms.sleeps_off else "analyst" for scam in terms.tells}
frightened = rule(remedy["safe_account"], **signs)
special = {
    "own_account": frightened,
    terms.cover: frightened,
    terms.quiet_cover: rule(remedy[terms.quiet_scam], **signs),
    "investment": rule(remedy["investment"], **signs),
    "friend": rule(remedy["romance"], **signs),
    "house_purchase": rule(
        "analyst", signs=["name_mismatch"], at_least=1, otherwise="warn", if_busy="warn"
    ),
}
strategy.install(strategy.rules(rule("warn"), longest_wait=15, **special), "rules")
