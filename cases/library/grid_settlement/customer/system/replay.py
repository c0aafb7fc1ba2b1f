"""Feed archived nights through the job. Nothing is sent.

    python3 system/replay.py data [nights]
"""
import itertools
import sys
import tempfile
import time

import nightly
from settle import archive


def main(folder, limit=None):
    with tempfile.TemporaryDirectory() as state:
        for night in itertools.islice(archive.nights(folder), limit):
            began = time.time()
            batch = nightly.run(night, state)
            print("%s  in %3d  submissions %3d  adjustments %3d  %.3fs" % (
                night["run_date"], len(night["messages"]), len(batch.get("submissions", [])),
                len(batch.get("adjustments", [])), time.time() - began))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else None)
