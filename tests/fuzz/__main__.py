"""A long run: python -m tests.fuzz [TARGET]... [--seconds N] [--growth | --atheris]"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
parser.add_argument("targets", nargs="*", help="by default, all of tests/fuzz/targets.py")
parser.add_argument("--seconds", type=int, default=60, help="for each target")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--findings", type=Path, default=Path("build/findings"), help="where failing inputs are kept")
way = parser.add_mutually_exclusive_group()
way.add_argument("--growth", action="store_true", help="repeat a piece, and look for time that grows too fast")
way.add_argument("--atheris", action="store_true", help="let coverage guide the changes, for one target")
options = parser.parse_args()
if options.atheris and len(options.targets) != 1:
    parser.error("--atheris takes one target")

if options.atheris:
    import atheris

    atheris.instrument_imports(include=["ecrf"]).__enter__()  # left on, since ecrf imports most modules late

from tests.fuzz.mutation import mutated  # noqa: E402
from tests.fuzz.runs import fault, try_growth, try_mutation  # noqa: E402
from tests.fuzz.targets import TARGETS  # noqa: E402

seen = set()


def keep(target, found, data):
    if found and found not in seen:
        seen.add(found)
        options.findings.mkdir(parents=True, exist_ok=True)
        path = options.findings / f"{target}-{options.seed}-{len(seen)}"
        path.write_bytes(data)
        print(f"{path}: {found}", flush=True)


def run_guided(target, folder):
    def mutate(data, most, seed):
        return mutated(data, random.Random(seed))[:most] if seed % 4 else atheris.Mutate(data, most)

    (folder / "corpus.d").mkdir()
    for number, sample in enumerate(TARGETS[target][1]):
        (folder / "corpus.d" / str(number)).write_bytes(sample)
    flags = [f"-max_total_time={options.seconds}", f"-seed={options.seed}", "-max_len=8000", "-print_final_stats=1"]
    arguments = [sys.argv[0], str(folder / "corpus.d"), "-verbosity=0", *flags]
    atheris.Setup(arguments, lambda data: keep(target, fault(target, data, folder), data), custom_mutator=mutate)
    atheris.Fuzz()


with tempfile.TemporaryDirectory() as scratch:
    for target in options.targets or TARGETS:
        keep(target, fault(target, TARGETS[target][1][0], Path(scratch), 60), b"")  # loads what the target needs
        if options.atheris:
            run_guided(target, Path(scratch))
        rng, end, count = random.Random(options.seed), time.monotonic() + options.seconds, 0
        while time.monotonic() < end:
            keep(target, *(try_growth if options.growth else try_mutation)(target, rng, Path(scratch)))
            count += 1
        print(f"{target}: {count:,} runs", flush=True)
sys.exit(bool(seen))
