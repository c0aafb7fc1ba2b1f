"""Cash matching: book entries against custodians' statement lines."""
import re


def entry_for(ref):
    digits = re.search(r"(\d{6})$", ref)
    return "T" + digits.group(1) if digits else None


class Matcher:
    def __init__(self, config):
        self.config = config
        self.open = {}
        self.age = {}
        self.worked = set()
        self.seen_lines = set()
        self.manual = set()  # custodians that the clerks do on the spreadsheet

    def run(self, day):
        self.roll(day)
        matches, leftover = [], []
        for line in day["lines"]:
            if line["line"] in self.seen_lines:
                continue
            self.seen_lines.add(line["line"])
            if line["ref"] == "NET":
                self.manual.add(line["custodian"])
            entry = self.open.get(entry_for(line["ref"]))
            if entry and abs(entry["amount"] - line["amount"]) <= self.config["tolerance"]:
                matches.append([line["line"], entry["entry"]])
                del self.open[entry["entry"]]
            elif entry and not self.config["fuzzy"]:
                del self.open[entry["entry"]]  # cash has moved, clerks will tick it
            else:
                leftover.append(line)
        if self.config["fuzzy"]:
            matches += self.fuzzy(leftover)
        return {"matches": matches, "queue": self.queue()}

    def roll(self, day):
        for finding in day["findings"]:
            self.worked.add(finding["item"])
        for name in day["corrections"]:
            self.open.pop(name, None)
        for name in list(self.open):
            self.age[name] += 1
            if self.age[name] >= self.config["drop_at_age"]:
                del self.open[name]
        for entry in day["entries"]:
            self.open[entry["entry"]] = entry
            self.age[entry["entry"]] = 0

    def fuzzy(self, lines):
        # TN, Aug: prototype for the demo. Nearest amount at the same custodian.
        matches = []
        for line in lines:
            pool = [e for e in self.open.values() if e["custodian"] == line["custodian"]]
            if not pool:
                continue
            best = min(pool, key=lambda e: abs(e["amount"] - line["amount"]))
            if abs(best["amount"] - line["amount"]) <= abs(line["amount"]) * self.config["fuzzy_pct"] / 100:
                matches.append([line["line"], best["entry"]])
                del self.open[best["entry"]]
        return matches

    def queue(self):
        aged = [
            name for name, entry in self.open.items()
            if self.age[name] >= self.config["queue_from_age"]
            and name not in self.worked
            and entry["custodian"] not in self.manual
        ]
        return sorted(aged, key=lambda name: -self.age[name])
