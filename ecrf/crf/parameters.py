"""The constructor of `ecrf.CRF`, and the methods by which scikit-learn reads, changes and clones its options."""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, Self

from ecrf.crf.training import Progress
from ecrf.errors import InputError


class Parameters:
    """Holds the options as they were given; `fit` checks them. Those before the `*` are in sklearn-crfsuite's order."""

    # What None stands for. The defaults of the trainers' own options are in `minimise`.
    _DEFAULTS: ClassVar[Mapping[str, Any]] = {
        "algorithm": "lbfgs",
        "c1": 0.0,
        "c2": 1.0,
        "max_iterations": 100,
        "all_possible_states": False,
        "all_possible_transitions": False,
        "min_count": 1,
        "n_jobs": 1,
    }

    def __init__(
        self,
        algorithm: str | None = None,
        min_freq: float | None = None,
        all_possible_states: bool | None = None,
        all_possible_transitions: bool | None = None,
        c1: float | None = None,
        c2: float | None = None,
        max_iterations: int | None = None,
        num_memories: int | None = None,
        epsilon: float | None = None,
        period: int | None = None,
        delta: float | None = None,
        linesearch: str | None = None,
        max_linesearch: int | None = None,
        calibration_eta: float | None = None,
        calibration_rate: float | None = None,
        calibration_samples: int | None = None,
        calibration_candidates: int | None = None,
        calibration_max_trials: int | None = None,
        pa_type: int | None = None,
        c: float | None = None,
        error_sensitive: bool | None = None,
        averaging: bool | None = None,
        variance: float | None = None,
        gamma: float | None = None,
        verbose: bool = False,
        model_filename: str | os.PathLike[str] | None = None,
        keep_tempfiles: bool = False,
        trainer_cls: type | None = None,
        *,
        min_count: int = 1,
        warm_start: bool | Literal["adapt"] = False,
        n_jobs: int | None = 1,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.min_freq = min_freq
        self.all_possible_states = all_possible_states
        self.all_possible_transitions = all_possible_transitions
        self.c1 = c1
        self.c2 = c2
        self.max_iterations = max_iterations
        self.num_memories = num_memories
        self.epsilon = epsilon
        self.period = period
        self.delta = delta
        self.linesearch = linesearch
        self.max_linesearch = max_linesearch
        self.calibration_eta = calibration_eta
        self.calibration_rate = calibration_rate
        self.calibration_samples = calibration_samples
        self.calibration_candidates = calibration_candidates
        self.calibration_max_trials = calibration_max_trials
        self.pa_type = pa_type
        self.c = c
        self.error_sensitive = error_sensitive
        self.averaging = averaging
        self.variance = variance
        self.gamma = gamma
        self.verbose = verbose
        self.model_filename = model_filename
        self.keep_tempfiles = keep_tempfiles
        self.trainer_cls = trainer_cls
        self.min_count = min_count
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.progress = progress

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's options. `deep` is for scikit-learn, and has no effect."""
        return {name: getattr(self, name) for name in _read_defaults(type(self))}

    def set_params(self, **options: Any) -> Self:
        """Change options by name. They take effect at the next `fit`."""
        known = self._gather_options()
        if unknown := sorted(options.keys() - known.keys()):
            raise InputError(f"CRF has no option {unknown[0]!r}; choose from {', '.join(known)}")
        for name, value in options.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = _read_defaults(type(self))
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if value is not None and value != self._DEFAULTS.get(name, defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _gather_options(self) -> dict[str, Any]:
        """Return every option, including those that a subclass passes on without naming them in its constructor."""
        return {name: getattr(self, name) for name in _read_defaults(Parameters)} | self.get_params()


def _read_defaults(kind: type) -> dict[str, Any]:
    """Return the default of each named argument of a class."""
    arguments = inspect.signature(kind).parameters.values()
    return {each.name: each.default for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}
