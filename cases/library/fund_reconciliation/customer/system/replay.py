"""Usage: replay.py DATA_FOLDER [MORNINGS]. Posts nothing, and no analyst answers."""
import sys

import morning
from rec import archive


def main(folder, count=None):
    for day in archive.mornings(folder)[:int(count) if count else None]:
        answer = morning.run(day)
        print("%s lines=%d matches=%d queue=%s" % (
            day["date"], len(day["lines"]), len(answer["matches"]), " ".join(answer["queue"][:5])))


if __name__ == "__main__":
    main(*sys.argv[1:])
