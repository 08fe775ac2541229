"""A kind with trained weights: labels a batch of blocks, and is saved as one file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import pairwise, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ecrf.crf import Chain
from ecrf.crf.model_file import read_model, write_model
from ecrf.datatypes import Block, Result, Span
from ecrf.errors import EcrfError
from ecrf.extraction.constraints import constrained, expected_path, stretch_probabilities
from ecrf.extraction.edges import EDGE_MARKS, widen
from ecrf.extraction.elements import Elements, gather_elements
from ecrf.extraction.features.lexicon import Lexicon, lexicon_from_arrays
from ecrf.extraction.features.templates import Columns, Featuriser, Weigher
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import OUTSIDE, StateTable

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LABEL, _CONFIDENCE = itemgetter(0), itemgetter(3)  # of a span


class Labeller(Protocol):
    """A model, alone or with a database."""

    kind: KindSpec

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]: ...
    def extract(self, blocks: Sequence[Block]) -> list[Result]: ...


class Model:
    """Immutable but for its caches, which lock: threads may share one."""

    def __init__(self, kind: KindSpec, chain: Chain, windows: Sequence[str], lexicon: Lexicon) -> None:
        self.kind, self.chain = kind, chain
        self.featuriser = Featuriser(kind.features, windows, lexicon)
        self._weigher = Weigher(chain, self.featuriser.windows, kind.features.bundles)
        self.states = StateTable(chain.labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.kind, self.chain, self.featuriser.windows, self.featuriser.lexicon)

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        """The most probable spans of each block."""
        elements = self.elements(blocks)
        return self.decode(elements, self.scores(elements)) if elements.texts else [()] * len(blocks)

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        return self.results(blocks, self.label(blocks))

    def elements(self, blocks: Sequence[Block]) -> Elements:
        return gather_elements(blocks, map(self.kind.cut, blocks))

    def scores(self, elements: Elements, evidence: Columns | None = None) -> NDArray[np.float32]:
        """[N, states]"""
        columns = self.featuriser.add_context(elements, self.featuriser.template_columns(elements))
        scores = self._weigher.scores(elements, columns, evidence)
        if self.kind.add_biases:
            self.kind.add_biases(elements, self.chain.labels, scores)
        return scores

    def decode(self, elements: Elements, scores: NDArray[np.float32]) -> list[tuple[Span, ...]]:
        scores = constrained(scores, elements, self.chain.labels)
        weighed = None if self.kind.single or self.kind.required else self.chain.weighed_paths(scores, elements.starts)
        path = weighed[0] if weighed else expected_path(self.kind, self.chain, scores, elements.starts)
        label, first, end = self.states.fields(elements, path)
        if weighed:
            probability = stretch_probabilities(weighed[1], first, end)
        else:
            stretches = np.stack((first, end, np.full_like(first, -1)), axis=1)
            probability = self.chain.span_probabilities(scores, elements.starts, path, stretches)

        labels = [self.states.labels[index] for index in label.tolist()]
        begins, ends = elements.begin[first].tolist(), elements.end[end - 1].tolist()
        confidences = np.round(probability.astype(np.float64), 4).clip(0, 1).tolist()
        texts = [elements.blocks[index].text for index in elements.block[first].tolist()]
        for index, (text, stop) in enumerate(zip(texts, ends, strict=True)):
            if text[stop : stop + 1] in EDGE_MARKS:
                ends[index] = widen(text, begins[index], stop)
        spans = tuple(map(tuple.__new__, repeat(Span), zip(labels, begins, ends, confidences, strict=True)))
        bounds = np.searchsorted(first, elements.starts).tolist()
        return [spans[low:high] for low, high in pairwise(bounds)]

    def results(self, blocks: Sequence[Block], labelled: Sequence[tuple[Span, ...]]) -> list[Result]:
        kind = self.kind
        return [
            Result(
                kind=kind.name,
                text=block.text,
                spans=spans,
                record=kind.build_record(block, spans),
                confidence=self._confidence(spans),
                source=block.source,
                number=block.number,
                runs=block.runs,
                page_size=block.page_size,
                shape=kind.shape,
                definition=kind.definition,
            )
            for block, spans in zip(blocks, labelled, strict=True)
        ]

    def _confidence(self, spans: Sequence[Span]) -> float:
        """A block is as sure as its least sure field, if it is an object of this kind at all."""
        if not spans:
            return 0.0
        least: float = min(map(_CONFIDENCE, spans))  # rounded already
        plausibility = self.kind.plausibility(frozenset(map(_LABEL, spans)))
        return least if plausibility == 1 else round(least * plausibility, 4)


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    lexicon = model.featuriser.lexicon
    metadata = {
        "kind": model.kind.name,
        "states": list(model.chain.labels),
        "windows": list(model.featuriser.windows),
        "lexicon": list(lexicon.classes),
    }
    if model.kind.description:
        metadata["description"] = model.kind.description
    write_model(path, metadata, _prefixed("chain", model.chain.to_arrays()) | _prefixed("lexicon", lexicon.to_arrays()))


class ModelFile:
    """A model file that has been read. It names its kind, or describes a user's, which the caller then supplies."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._metadata, self._arrays = read_model(path)
        if not isinstance(self._metadata.get("kind"), str) or "windows" not in self._metadata:
            raise EcrfError(f"{path}: this model is no extractor: a bare CRF opens with ecrf.CRF.load")
        self.kind_name: str = self._metadata["kind"]
        self.description: object = self._metadata.get("description")

    def build(self, kind: KindSpec) -> Model:
        """Return the model that gives this kind the file's weights."""
        states, windows, classes = (_strings(self._metadata, key) for key in ("states", "windows", "lexicon"))
        if not set(states) <= {OUTSIDE, *(f"{part}-{label}" for part in "BIES" for label in kind.labels)}:
            raise EcrfError(f"it has labels that a {kind.name} lacks")
        chain = Chain.from_arrays(states, _under("chain", self._arrays))
        return Model(kind, chain, windows, lexicon_from_arrays(classes, _under("lexicon", self._arrays)))


def _strings(metadata: dict[str, Any], key: str) -> tuple[str, ...]:
    values = metadata.get(key)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise EcrfError(f"its {key!r} entry is damaged: restore the file, or train again")
    return tuple(values)


def _prefixed(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {name.removeprefix(f"{prefix}_"): array for name, array in arrays.items() if name.startswith(prefix)}
