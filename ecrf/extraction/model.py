"""`Model`, a kind with trained weights, which runs the pipeline on a batch of blocks; and its file."""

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
from ecrf.extraction.constraints import apply_constraints, decode_with_field_counts, field_probabilities
from ecrf.extraction.corrections import CorrectedBlock, correct_result
from ecrf.extraction.elements import Elements, gather_elements
from ecrf.extraction.features.lexicon import Lexicon, lexicon_from_arrays
from ecrf.extraction.features.templates import BatchScorer, Columns, Featuriser
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.states import OUTSIDE, StateTable

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SPAN_LABEL, _SPAN_CONFIDENCE = itemgetter(0), itemgetter(3)
_OPENING_MARKS = {")": "(", "]": "[", "”": "“", "»": "«", "）": "（", "］": "［"}  # by closing mark
_ALWAYS_IN_SPAN = "?!+%？！"
_TRAILING_MARKS = frozenset((".", *_ALWAYS_IN_SPAN, *_OPENING_MARKS))  # all that `extend_span` can take in


class Labeller(Protocol):
    """The interface that `Model` shares with `EnhancedModel`, a model with a database attached."""

    kind: KindSpec

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]: ...
    def extract(self, blocks: Sequence[Block]) -> list[Result]: ...


class Model:
    """A kind with a trained chain CRF, the windows that the chain was trained on, and a lexicon.

    `extract` is the whole pipeline, and its steps are `tokenise`, `score_states`, `decode` and `build_results`.
    Threads may share a model, since only its caches change, and they have locks.
    """

    def __init__(self, kind: KindSpec, chain: Chain, windows: Sequence[str], lexicon: Lexicon) -> None:
        self.kind, self.chain = kind, chain
        self.featuriser = Featuriser(kind.features, windows, lexicon)
        self._scorer = BatchScorer(chain, self.featuriser.windows, kind.features.bundles)
        self.states = StateTable(chain.labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.kind, self.chain, self.featuriser.windows, self.featuriser.lexicon)

    def label(self, blocks: Sequence[Block]) -> list[tuple[Span, ...]]:
        """Return the most probable spans of each block."""
        elements = self.tokenise(blocks)
        return self.decode(elements, self.score_states(elements)) if elements.texts else [()] * len(blocks)

    def extract(self, blocks: Sequence[Block]) -> list[Result]:
        """Label the blocks and build their records."""
        return self.build_results(blocks, self.label(blocks))

    def tokenise(self, blocks: Sequence[Block]) -> Elements:
        return gather_elements(blocks, map(self.kind.tokenise, blocks))

    def score_states(self, elements: Elements, evidence: Columns | None = None) -> NDArray[np.float32]:
        """Return the score [N, states] of each state at each element. `evidence` holds a database's columns."""
        columns = self.featuriser.add_context(elements, self.featuriser.template_columns(elements))
        scores = self._scorer.score(elements, columns, evidence)
        if self.kind.add_biases:
            self.kind.add_biases(elements, self.chain.labels, scores)
        return scores

    def decode(self, elements: Elements, scores: NDArray[np.float32]) -> list[tuple[Span, ...]]:
        """Return the spans on each block's best path under its constraints, each with its probability."""
        scores = apply_constraints(scores, elements, self.chain.labels)
        # One pass gives both the path and its fields' probabilities. It cannot limit the counts of fields, and it
        # returns None for extreme scores. Those cases take two passes.
        limits_counts = self.kind.unique_labels or self.kind.required_labels
        one_pass = None if limits_counts else self.chain.viterbi_with_factors(scores, elements.starts)
        path = one_pass[0] if one_pass else decode_with_field_counts(self.kind, self.chain, scores, elements.starts)
        label_ids, first, end = self.states.find_fields(elements, path)
        if one_pass:
            probability = field_probabilities(one_pass[1], first, end)
        else:
            ranges = np.stack((first, end, np.full_like(first, -1)), axis=1)  # -1: any state may follow
            probability = self.chain.span_probabilities(scores, elements.starts, path, ranges)

        labels = [self.states.labels[index] for index in label_ids.tolist()]
        begins, ends = elements.begin[first].tolist(), elements.end[end - 1].tolist()
        confidences = np.round(probability.astype(np.float64), 4).clip(0, 1).tolist()
        texts = [elements.blocks[index].text for index in elements.block[first].tolist()]
        for index, (text, stop) in enumerate(zip(texts, ends, strict=True)):
            if text[stop : stop + 1] in _TRAILING_MARKS:  # saves a call for each span that cannot grow
                ends[index] = extend_span(text, begins[index], stop)
        # `tuple.__new__` makes each Span without calling its constructor, which is written in Python.
        spans = tuple(map(tuple.__new__, repeat(Span), zip(labels, begins, ends, confidences, strict=True)))
        bounds = np.searchsorted(first, elements.starts).tolist()
        return [spans[low:high] for low, high in pairwise(bounds)]

    def build_results(self, blocks: Sequence[Block], block_spans: Sequence[tuple[Span, ...]]) -> list[Result]:
        """Build each block's result, with its record, from its spans. A corrected block has its own instead."""
        kind = self.kind
        results = [
            Result(
                kind=kind.name,
                text=block.text,
                spans=spans,
                record=kind.build_record(block, spans),
                confidence=self._block_confidence(spans),
                source=block.source,
                number=block.number,
                runs=block.runs,
                page_size=block.page_size,
                shape=kind.shape,
                definition=kind.definition,
            )
            for block, spans in zip(blocks, block_spans, strict=True)
        ]
        return [
            correct_result(kind, result, block) if isinstance(block, CorrectedBlock) else result
            for block, result in zip(blocks, results, strict=True)
        ]

    def _block_confidence(self, spans: Sequence[Span]) -> float:
        """Return the probability of the least probable field, times the plausibility of the block's labels."""
        if not spans:
            return 0.0
        lowest: float = min(map(_SPAN_CONFIDENCE, spans))
        plausibility = self.kind.plausibility(frozenset(map(_SPAN_LABEL, spans)))
        return lowest if plausibility == 1 else round(lowest * plausibility, 4)  # A span's is rounded already.


def extend_span(text: str, start: int, end: int) -> int:
    """Return the end of the span text[start:end] after taking in the trailing punctuation that belongs to it.

    That is an initial's full stop, a mark such as "?" or "%", and a bracket or quote that was opened inside the span.
    """
    for mark in text[end : end + 4]:
        if mark == ".":
            follows_initial = text[end - 1].isupper() and (end - 1 == start or not text[end - 2].isalnum())
            if not (follows_initial or _is_unclosed(text, start, end, text[end + 1 : end + 2])):
                break
        elif mark not in _ALWAYS_IN_SPAN and not _is_unclosed(text, start, end, mark):
            break
        end += 1
    return end


def _is_unclosed(text: str, start: int, end: int, mark: str) -> bool:
    """Whether text[start:end] leaves open a bracket or quote that `mark` would close."""
    return mark in _OPENING_MARKS and text.count(_OPENING_MARKS[mark], start, end) > text.count(mark, start, end)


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
    arrays = _add_prefix("chain", model.chain.to_arrays()) | _add_prefix("lexicon", lexicon.to_arrays())
    write_model(path, metadata, arrays)


class ModelFile:
    """The contents of a model file. The caller finds the kind from `kind_name` or `description`, and calls `build`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._metadata, self._arrays = read_model(path)
        if not isinstance(self._metadata.get("kind"), str) or "windows" not in self._metadata:
            raise EcrfError(f"{path}: this model is no extractor: a bare CRF opens with ecrf.CRF.load")
        self.kind_name: str = self._metadata["kind"]
        self.description: object = self._metadata.get("description")

    def build(self, kind: KindSpec) -> Model:
        """Return the model of this kind with the file's weights."""
        states, windows, classes = (_read_strings(self._metadata, key) for key in ("states", "windows", "lexicon"))
        if not set(states) <= {OUTSIDE, *(f"{part}-{label}" for part in "BIES" for label in kind.labels)}:
            raise EcrfError(f"it has labels that a {kind.name} lacks")
        chain = Chain.from_arrays(states, _select_prefix("chain", self._arrays))
        return Model(kind, chain, windows, lexicon_from_arrays(classes, _select_prefix("lexicon", self._arrays)))


def _read_strings(metadata: dict[str, Any], key: str) -> tuple[str, ...]:
    values = metadata.get(key)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise EcrfError(f"its {key!r} entry is damaged: restore the file, or train again")
    return tuple(values)


def _add_prefix(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def _select_prefix(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Return the arrays whose names have the prefix, under their names without it."""
    return {name.removeprefix(f"{prefix}_"): array for name, array in arrays.items() if name.startswith(prefix)}
