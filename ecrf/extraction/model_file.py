"""Writes a `Model` to its file, and reads it back."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ecrf.crf import Chain
from ecrf.crf.model_file import read_model, write_model
from ecrf.errors import InputError
from ecrf.extraction.additions import LABEL_NAME, Additions, additions_of
from ecrf.extraction.features.lexicon import lexicon_from_arrays
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.signs import Sign
from ecrf.extraction.states import OUTSIDE
from ecrf.log import Log

if TYPE_CHECKING:
    from numpy.typing import NDArray

_log = Log(__name__)


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model to one file. A shipped kind is stored as its name, and a user's kind with its description."""
    lexicon = model.featuriser.lexicon
    metadata = {
        "kind": model.kind.name,
        "states": list(model.chain.labels),
        "windows": list(model.featuriser.windows),
        "lexicon": list(lexicon.classes),
    }
    if model.kind.definition_json:
        metadata["description"] = model.kind.definition_json
    labels, signs = additions_of(model.kind)
    if labels:
        metadata["added_labels"] = list(labels)
    if signs:
        metadata["signs"] = [sign.text for sign in signs]
        metadata["joining_signs"] = [sign.text for sign in signs if sign.joins_words]
    arrays = _add_prefix("chain", model.chain.to_arrays()) | _add_prefix("lexicon", lexicon.to_arrays())
    write_model(path, metadata, arrays)
    _log.info("saved a model of the kind %s to %r", model.kind.name, os.fspath(path))


class ModelFile:
    """The contents of a model file. The caller finds the kind from `kind_name` or `description`, and calls `build`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._metadata, self._arrays = read_model(path)
        if not isinstance(self._metadata.get("kind"), str) or "windows" not in self._metadata:
            raise InputError(f"{path}: this model is no extractor: a bare CRF opens with ecrf.CRF.load")
        self.kind_name: str = self._metadata["kind"]
        self.description: object = self._metadata.get("description")
        _log.info("loaded a model of the kind %s from %r", self.kind_name, os.fspath(path))

    def read_additions(self) -> Additions:
        """Return the labels and signs that training added to the kind."""
        keys = ("added_labels", "signs", "joining_signs")
        labels, signs, joining = (_read_strings(self._metadata, key) if key in self._metadata else () for key in keys)
        are_names = all(map(LABEL_NAME.fullmatch, labels)) and len(set(labels)) == len(labels)
        if not are_names or any(sign.split() != [sign] for sign in signs):
            raise InputError("its added labels or signs are damaged: restore the file, or train again")
        return Additions(labels, tuple(Sign(text, text in joining) for text in signs))

    def build(self, kind: KindSpec) -> Model:
        """Return the model of this kind with the file's weights."""
        states, windows, classes = (_read_strings(self._metadata, key) for key in ("states", "windows", "lexicon"))
        if not set(states) <= {OUTSIDE, *(f"{part}-{label}" for part in "BIES" for label in kind.labels)}:
            raise InputError(f"it has labels that a {kind.name} lacks")
        chain = Chain.from_arrays(states, _select_prefix("chain", self._arrays))
        return Model(kind, chain, windows, lexicon_from_arrays(classes, _select_prefix("lexicon", self._arrays)))


def _read_strings(metadata: dict[str, Any], key: str) -> tuple[str, ...]:
    values = metadata.get(key)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError(f"its {key!r} entry is damaged: restore the file, or train again")
    return tuple(values)


def _add_prefix(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def _select_prefix(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Return the arrays whose names have the prefix, under their names without it."""
    return {name.removeprefix(f"{prefix}_"): array for name, array in arrays.items() if name.startswith(prefix)}
