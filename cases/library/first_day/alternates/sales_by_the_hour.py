"""Work out from the hour at which the buns ran out how many a whole day would have sold."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.mind_the_oven()
strategy.edit(
    "    wanted = Counter(day for day, key in presses if key in KEYS)\n",
    """    wanted = Counter()
    for day, sold, last_sale, ran_out in sqlite3.connect(till).execute(
        "SELECT day, sum(key = 'BUN'), max(CASE key WHEN 'BUN' THEN time END), max(key = 'GULL')"
        " FROM presses GROUP BY day"
    ):
        hours = int(last_sale[:2]) + int(last_sale[3:]) / 60 - 7
        wanted[day] = sold * 7 / hours if ran_out else sold
""",
)
