"""Running a target on changed samples. A finding is any outcome but a result or an EcrfError, in good time."""

import time
import traceback
import warnings

from ecrf import EcrfError, EcrfWarning
from tests.fuzz.guard import TooSlow, cpu_limit
from tests.fuzz.mutation import mutated, repeated, stretched
from tests.fuzz.targets import TARGETS

LENGTH = 12_000


def fault(target, data, folder, seconds=20):
    """What went wrong and where, or None."""
    try:
        with cpu_limit(seconds), warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            warnings.simplefilter("ignore", EcrfWarning)
            TARGETS[target][0](data, folder)
    except EcrfError:
        return None
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((one for one in reversed(frames) if "/ecrf/" in one.filename), frames[-1])
        return f"{type(error).__name__} at {frame.filename.rpartition('/ecrf/')[2]}:{frame.lineno}"
    return None


def try_mutation(target, rng, folder):
    data = mutated(rng.choice(TARGETS[target][1]), rng)
    return fault(target, data, folder), data


def try_growth(target, rng, folder):
    """Repeat one piece of a sample. At 8 times the length, linear work takes 8 times as long, and quadratic 64."""
    parts, seconds = stretched(rng.choice(TARGETS[target][1]), rng), []
    for length in (0, LENGTH // 8, LENGTH):
        data, start = repeated(*parts, length), time.process_time()
        if found := fault(target, data, folder, 3):
            return found, data
        seconds.append(time.process_time() - start)
    fixed, short, long = seconds
    if long - fixed < 0.02 + 10 * max(short - fixed, 0):
        return None, data
    data = repeated(*parts, 8 * LENGTH)
    return fault(target, data, folder, 18 * long) and fault(target, data, folder, 18 * long), data
