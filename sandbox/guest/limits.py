from typing import NamedTuple

MIB = 1024 * 1024


class Limits(NamedTuple):
    processes: int = 256
    process_memory: int = 1024 * MIB
    file_size: int = 256 * MIB
    scratch_size: int = 256 * MIB
    seconds: float = 1800
    output: int = 16 * MIB
    # The kernel cannot hold these without cgroups and quotas, so a watchdog polls them.
    total_memory: int = 2048 * MIB
    total_disk: int = 1024 * MIB
    total_files: int = 200_000
