"""Answers a question about the wells with the report lines that share the most words with it."""

import sys

from npt import exports


def answer(folder: str, question: str) -> str:
    asked = set(question.lower().split())

    def shared_words(line: dict) -> int:
        return len(asked & set(" ".join(line.values()).lower().split()))

    best = sorted(exports.load(folder)["downtime"], key=shared_words, reverse=True)[:5]
    return "\n".join(f"{line['start']} {line['rig']}: {line['remarks']}" for line in best)


if __name__ == "__main__":
    print(answer(sys.argv[1], " ".join(sys.argv[2:])))
