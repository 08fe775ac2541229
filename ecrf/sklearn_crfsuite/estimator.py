"""`ecrf.CRF`, with sklearn-crfsuite's choice wherever the two differ."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from ecrf.crf import estimator
from ecrf.crf.constraints import Constraints
from ecrf.crf.crfsuite.model_file import pack_crfsuite
from ecrf.crf.crfsuite.tagger import ModelInfo
from ecrf.crf.named_chain import NamedChain
from ecrf.crf.predictions import PredictionArray


class CRF(estimator.CRF):
    """A CRF that differs from `ecrf.CRF` as sklearn-crfsuite's does.

    L-BFGS has no limit on its iterations, and `min_freq` is 0, which drops the pairs whose values have a negative sum.
    Labels are in order of first use, `predict` and `predict_marginals` return arrays of objects, the dicts of weights
    are built only once, and `size_` is that of CRFsuite's file.
    """

    _DEFAULTS: ClassVar[Mapping[str, Any]] = {**estimator.CRF._DEFAULTS, "max_iterations": 2**31 - 1, "min_freq": 0}
    _MEASURES_WEIGHTS = True
    _info: ModelInfo | None = None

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

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_info": None}

    @staticmethod
    def _order_labels(token_labels: list[str]) -> tuple[str, ...]:
        return tuple(map(str.__str__, dict.fromkeys(token_labels)))

    def _set_model(self, model: NamedChain, iterations: int = 0, objective: float | None = None) -> None:
        super()._set_model(model, iterations, objective)
        self._info = None

    def _find_info(self) -> ModelInfo | None:
        if self._info is None and self.tagger_ is not None:
            self._info = self.tagger_.info()
        return self._info
