"""The CPU time and memory of a whole command, including start-up. POSIX only."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float  # CPU time
    megabytes: float  # peak resident memory


# A process's peak starts at the size of the one that spawned it, so a small launcher spawns the command.
_LAUNCHER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure_command(*arguments: object) -> Cost:
    """Run Python with these arguments, discard its output, and return its cost. NumPy gets one thread."""
    return _measure([sys.executable, *arguments], dict(os.environ))


def measure_program(program: Path, *arguments: object) -> Cost:
    """Do the same for a separately installed program, which must not import this checkout."""
    return _measure([program, *arguments], {name: value for name, value in os.environ.items() if name != "PYTHONPATH"})


def _measure(arguments: list[object], environment: dict[str, str]) -> Cost:
    command = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)]
    # Containers often set these two. One slows a side that prints in small pieces; the other recompiles a checkout.
    environment |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise RuntimeError(f"a command ended with status {done.returncode}: {done.stderr.strip()[-300:]}")
    seconds, peak = done.stdout.split()
    return Cost(float(seconds), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10))
