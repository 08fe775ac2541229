"""`ecrf.CRF`, with sklearn-crfsuite's choice wherever the two differ."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from ecrf.crf import estimator
from ecrf.crf.constraints import Constraints
from ecrf.crf.crfsuite.model_file import pack_crfsuite
from ecrf.crf.crfsuite.tagger import ModelInfo
from ecrf.crf.named_chain import NamedChain
from ecrf.crf.predictions import PredictionArray

_REAL_OPTIONS = ("c1", "c2", "min_freq", "epsilon", "delta")
_WHOLE_OPTIONS = ("max_iterations", "num_memories", "period", "max_linesearch")


class CRF(estimator.CRF):
    """A CRF that differs from `ecrf.CRF` as sklearn-crfsuite's does.

    L-BFGS has no limit on its iterations, and `min_freq` is 0, which drops the pairs whose values have a negative sum.
    Labels are in order of first use, `predict` and `predict_marginals` return arrays of objects, the dicts of weights
    are built only once, and `size_` is that of CRFsuite's file. A number may be given as a string, and a whole number
    as a float.
    """

    _DEFAULTS: ClassVar[Mapping[str, Any]] = {**estimator.CRF._DEFAULTS, "max_iterations": 2**31 - 1, "min_freq": 0}
    _MEASURES_WEIGHTS = True
    _info: ModelInfo | None = None
    _temporary: "_TemporaryModel | None" = None

    def predict(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> Any:
        """Return the most probable labels of each sequence."""
        return np.array(super().predict(X, constraints=constraints), object).view(PredictionArray)

    def predict_marginals(self, X: Iterable[Any], *, constraints: Constraints | None = None) -> Any:
        """Return a {label: probability} dict for each token of each sequence."""
        return np.array(super().predict_marginals(X, constraints=constraints), object)

    @property
    def state_features_(self) -> Any:
        return (info := self._find_info()) and info.state_features

    @property
    def transition_features_(self) -> Any:
        return (info := self._find_info()) and info.transitions

    @property
    def attributes_(self) -> Any:
        return (info := self._find_info()) and list(info.attributes)

    @property
    def size_(self) -> Any:
        return (model := self._find_model()) and len(pack_crfsuite(model))

    @property
    def modelfile(self) -> Any:
        """An object whose `name` is `model_filename`, or else a temporary file of the model, written on first use."""
        if self.model_filename is not None or self._model is None:
            return SimpleNamespace(name=self.model_filename)
        if self._temporary is None:
            self._temporary = _TemporaryModel(self._model, keep=self.keep_tempfiles)
        return self._temporary

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_info": None, "_temporary": None}

    def _translate_options(self, options: dict[str, Any]) -> dict[str, Any]:
        """Read numbers as loosely as CRFsuite, which gets them as text. What is no number is refused afterwards."""
        for name in _REAL_OPTIONS + _WHOLE_OPTIONS:
            if isinstance(options[name], str | float | np.floating):
                with suppress(ValueError):
                    number = float(options[name])
                    options[name] = int(number) if name in _WHOLE_OPTIONS and number.is_integer() else number
        if options["max_iterations"] == 0 and str(options["algorithm"] or "lbfgs").lower() == "lbfgs":
            options["max_iterations"] = None  # To CRFsuite, 0 is no limit.
        return super()._translate_options(options)

    @staticmethod
    def _order_labels(token_labels: list[str]) -> tuple[str, ...]:
        return tuple(map(str.__str__, dict.fromkeys(token_labels)))

    def _set_model(self, model: NamedChain, iterations: int = 0, objective: float | None = None) -> None:
        super()._set_model(model, iterations, objective)
        self._info = self._temporary = None

    def _find_info(self) -> ModelInfo | None:
        if self._info is None and self.tagger_ is not None:
            self._info = self.tagger_.info()
        return self._info


class _TemporaryModel:
    """A file in CRFsuite's format, which is deleted with this object unless `keep` is true."""

    def __init__(self, model: NamedChain, *, keep: bool) -> None:
        content = pack_crfsuite(model)
        descriptor, self.name = tempfile.mkstemp(".crfsuite", "model")
        if not keep:
            weakref.finalize(self, Path(self.name).unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
