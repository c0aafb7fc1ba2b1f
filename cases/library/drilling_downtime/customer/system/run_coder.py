#!/usr/bin/env python3
# month end NPT coding. usage: run_coder.py EXPORT_DIR > coded.csv
import csv
import json
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)

from npt import coder, exports


def main():
    if len(sys.argv) != 2:
        sys.exit("usage: run_coder.py EXPORT_DIR")
    with open(os.path.join(HERE, "config", "coder.json")) as f:
        cfg = json.load(f)
    tables = exports.load(sys.argv[1])
    rows = coder.code_lines(tables, cfg)

    w = csv.DictWriter(sys.stdout, ["line_id", "party", "claim_hours"], extrasaction="ignore", lineterminator="\n")
    w.writeheader()
    w.writerows(rows)
    # stderr, stdout is the feed
    sys.stderr.write("coded %d lines\n" % len(rows))


if __name__ == "__main__":
    main()
