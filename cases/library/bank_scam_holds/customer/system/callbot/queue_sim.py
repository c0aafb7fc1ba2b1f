"""Stand-in for the platform's queue, for replay.py. KF wrote it for the capacity paper."""

TIMEOUT = 45
NOBODY = 999


class Desk:
    def __init__(self, shifts):
        self.shifts = shifts
        self.new_day()

    def new_day(self):
        self.free_at = [start * 60 for start, end in self.shifts]

    def waits(self, now):
        out = []
        for free, (start, end) in zip(self.free_at, self.shifts):
            if max(free, now) < end * 60:
                out.append(max(0, free - now))
            else:
                out.append(NOBODY)
        return out

    def state(self, now):
        waits = self.waits(now)
        return {
            "wait_minutes": min(waits),
            "analysts_on": len([1 for s, e in self.shifts if s * 60 <= now < e * 60]),
            "analysts_free": waits.count(0),
        }

    def refer(self, now, minutes):
        """The wait, or None if the caller times out."""
        waits = self.waits(now)
        wait = min(waits)
        if wait > TIMEOUT:
            return None
        self.free_at[waits.index(wait)] = now + wait + minutes
        return wait
