"""The cost of a whole command, start-up included. POSIX only."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float  # CPU time
    megabytes: float  # peak resident memory


# A process's peak starts at the size of the one that spawned it, so a small one stands between.
_LAUNCHER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cost_of(*arguments: object) -> Cost:
    """Run Python with these arguments, and drop its output. NumPy gets one thread, on both sides of a comparison."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    seconds, peak = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout.split()
    return Cost(float(seconds), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def best_seconds(commands: Sequence[Sequence[object]], rounds: int) -> list[float]:
    """The least time of each command, run by turns so that a change of load falls on all alike."""
    times = [[cost_of(*command).seconds for command in commands] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))
