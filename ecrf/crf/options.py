"""Checks the options of `ecrf.CRF`, which include all of sklearn-crfsuite's, and translates them for `train_chain`."""

import sys
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, cast

from ecrf.errors import InputError

_ALGORITHMS = {"lbfgs": "lbfgs", "ap": "perceptron", "averaged-perceptron": "perceptron", "perceptron": "perceptron"}
_SAME_OBJECTIVE = "'lbfgs', which minimises the same objective"
_ALSO_ONLINE = "'ap', which also learns from each mistake"
_NEAREST = {"l2sgd": _SAME_OBJECTIVE, "pa": _ALSO_ONLINE, "passive-aggressive": _ALSO_ONLINE, "arow": _ALSO_ONLINE}
# The options of the algorithms that ecrf lacks.
_FOREIGN = {
    **{f"calibration_{name}": "l2sgd" for name in ("eta", "rate", "samples", "candidates", "max_trials")},
    **dict.fromkeys(("pa_type", "c", "error_sensitive", "averaging"), "pa"),
    **dict.fromkeys(("variance", "gamma"), "arow"),
}
_PENALTIES = ("c1", "c2")
_LBFGS_OPTIONS = ("num_memories", "period", "delta", "linesearch", "max_linesearch")
# Every line search leads to the same minimum, so ecrf takes each name for its own.
_LINE_SEARCHES = ("MoreThuente", "Backtracking", "StrongBacktracking")
# The least and the greatest value of each number that `train_chain` does not check. Integer bounds ask for an integer.
_RANGES: dict[str, tuple[float, float]] = {
    "num_memories": (1, 1000),
    "max_linesearch": (1, 2**31 - 1),
    "period": (0, 2**31 - 1),
    "delta": (0.0, sys.float_info.max),
    "epsilon": (0.0, sys.float_info.max),
    "min_freq": (-sys.float_info.max, sys.float_info.max),
}


def translate_options(options: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments of `train_chain`. An option that is None takes its value from `defaults`."""
    given = {name: value for name, value in options.items() if value is not None}
    chosen = {**defaults, **given}
    algorithm = _choose_algorithm(chosen["algorithm"], given)
    if "trainer_cls" in given:
        raise InputError("trainer_cls needs python-crfsuite's trainer; leave it out, and follow training with progress")
    if "progress" in given and not callable(given["progress"]):
        raise InputError(f"progress is {given['progress']!r:.40}; give a function of one argument, such as print")
    if given.get("linesearch", _LINE_SEARCHES[0]) not in _LINE_SEARCHES:
        raise InputError(f"linesearch is {given['linesearch']!r:.40}; choose from {', '.join(_LINE_SEARCHES)}")
    for name in "all_possible_states", "all_possible_transitions":
        if isinstance(chosen[name], str):  # "False" would count as true.
            raise InputError(f"{name} is the string {chosen[name]!r:.40}; give True or False")
    numbers = {name: _check_number(name, chosen[name]) for name in _RANGES if name in chosen}
    if isinstance(warm_start := given.get("warm_start"), str):
        if warm_start != "adapt":
            raise InputError(f"warm_start is {warm_start!r:.40}; give True, False or 'adapt'")
        if "min_freq" in given:
            raise InputError("min_freq would drop weights that warm_start='adapt' keeps; use min_count")
        numbers.pop("min_freq", None)
    if algorithm == "perceptron" and str(chosen["algorithm"]).lower() != "perceptron":
        numbers.setdefault("epsilon", 0.0)  # CRFsuite runs every epoch.
    return {
        **{name: chosen[name] for name in ("c1", "c2", "min_count", "n_jobs")},
        "algorithm": algorithm,
        "max_iterations": given.get("max_iterations", defaults["max_iterations"] if algorithm == "lbfgs" else 100),
        "all_states": chosen["all_possible_states"],
        "all_transitions": chosen["all_possible_transitions"],
        "min_freq": numbers.pop("min_freq", None),
        "trainer_options": numbers,
    }


def _choose_algorithm(name: object, given: Mapping[str, Any]) -> str:
    """Return the algorithm's name in `train_chain`, after checking that it has all the given options."""
    spelling = str(name).lower()
    if spelling in _NEAREST:
        raise InputError(f"ecrf lacks the algorithm {name!r}; the nearest is {_NEAREST[spelling]}")
    if spelling not in _ALGORITHMS:
        raise InputError(f"the algorithm {name!r:.40} is unknown; choose 'lbfgs' or 'ap'")
    for option in given:
        if owner := _FOREIGN.get(option):
            raise InputError(
                f"{option} is an option of {owner!r}, which ecrf lacks; leave it out, and use {_NEAREST[owner]}"
            )
        # CRFsuite refuses penalties with "ap". Under ecrf's own name for it, they are documented as ignored.
        if spelling != "lbfgs" and (option in _LBFGS_OPTIONS or (option in _PENALTIES and spelling != "perceptron")):
            raise InputError(f"{option} is not an option of {name!r}; leave it out, or use 'lbfgs'")
    return _ALGORITHMS[spelling]


def _check_number(name: str, value: Any) -> float:
    least, greatest = _RANGES[name]
    if isinstance(least, int):
        if not isinstance(value, Integral) or not least <= int(value) <= greatest:
            raise InputError(f"{name} is {value!r:.40}; give a whole number from {least} to {greatest:,}")
        return int(value)
    if not isinstance(value, Real) or not least <= cast(float, value) <= greatest:
        raise InputError(f"{name} is {value!r:.40}; give a finite number{'' if least else ' of 0 or more'}")
    return float(value)
