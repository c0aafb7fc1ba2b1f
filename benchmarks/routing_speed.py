"""The router's time and memory. Run in a process of its own, so that nothing else is counted."""

import re
import statistics
import sys
import time
from pathlib import Path

from stakeholders.routing.offline import embedding_router
from stakeholders.routing.sets import read_set

LONG_CHARACTERS = 200


def _summary(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=20)
    return f"p50 {1000 * cuts[9]:.1f} ms, p95 {1000 * cuts[18]:.1f} ms"


def _peak_megabytes() -> float:
    # getrusage would report the parent's peak, which survives exec.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def measure(model_folder: Path, sets: list[Path]) -> None:
    stakeholders = [stakeholder for path in sets for stakeholder in read_set(path)]
    start, start_cpu = time.perf_counter(), time.process_time()
    router = embedding_router(model_folder)
    router.route(stakeholders[0].person(), stakeholders[0].queries[0].text)
    print(
        f"First answer of a new process: {time.perf_counter() - start:.2f} s "
        f"(CPU {time.process_time() - start_cpu:.2f} s)"
    )

    wall, cpu, long = [], [], []
    for stakeholder in stakeholders:
        person = stakeholder.person()
        router.prepare(person)
        for query in stakeholder.queries:
            start, start_cpu = time.perf_counter(), time.process_time()
            router.route(person, query.text)
            wall.append(time.perf_counter() - start)
            cpu.append(time.process_time() - start_cpu)
            if len(query.text) >= LONG_CHARACTERS:
                long.append(cpu[-1])
    print(f"{len(wall)} messages: {_summary(wall)} (CPU {_summary(cpu)})")
    print(f"{len(long)} of {LONG_CHARACTERS} characters or more: CPU {_summary(long)}")
    print(f"Peak resident memory with {len(stakeholders)} people: {_peak_megabytes():.0f} MB")


if __name__ == "__main__":
    measure(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
