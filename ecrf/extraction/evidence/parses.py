"""Evidence from parses that nobody has confirmed: a second opinion on a block of which the model is unsure.

A stored parse may be wrong, and the model that made it may since have been mended. So it has a say only on these terms:

- Its text is not the block's, or nearly. The copies of any other text count as one.
- If it is of the model's own kind, the model reads its text again, and that reading takes its place.
- It is surer than the model is of the block.
- It speaks only for words that print one of its values exactly, and never for a number, which may recur by chance.
- Its evidence is scaled down, the more so the fewer and the less sure the texts that agree with it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rapidfuzz import fuzz

from ecrf.datatypes import Block, Record, Span
from ecrf.extraction.evidence.alignment import Alignment, BlockWords, align
from ecrf.extraction.evidence.gathering import Evidence, constraint_biases, list_columns, match_alignments
from ecrf.extraction.evidence.records import LIKELY
from ecrf.extraction.evidence.words import fold_elements, schema_labels
from ecrf.extraction.features.templates import BatchScorer
from ecrf.extraction.model import Model
from ecrf.object_types import Mention

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store
    from ecrf.extraction.elements import Elements

SURE = 0.9  # A block whose every span has this confidence needs no second opinion.
_MIN_COPY_SIMILARITY = 90  # per cent. Punctuation and case count, since they are what the model reads.
_MAX_PARSES, _MAX_TEXTS = 8, 3  # of one object: the mentions that are fetched, and the independent ones that are used
_NUMERIC_MATCHERS = ("year", "number", "pages")


class Opinion(NamedTuple):
    """What some parses of one object say."""

    record: Record
    weight: float  # below 1


def is_near_copy(text: str, other: str) -> bool:
    """Return whether two texts are so alike that a model would make the same mistakes in both."""
    return fuzz.ratio(text, other, score_cutoff=_MIN_COPY_SIMILARITY) > 0


def list_unsure(spans: Sequence[tuple[Span, ...]]) -> list[int]:
    """List the indices of the blocks that could do with a second opinion."""
    return [index for index, own in enumerate(spans) if _rate(own) < SURE]


def _rate(spans: tuple[Span, ...]) -> float:
    return min(map(attrgetter("confidence"), spans), default=0.0)


class SecondOpinions:
    """Labels blocks again with the evidence of stored parses."""

    def __init__(self, model: Model, store: Store, state_labels: Sequence[Collection[str]]) -> None:
        self._model, self._store, self._state_labels = model, store, state_labels
        self._rule = model.kind.require_storage_rule()
        self._schema = schema = self._rule.schema
        self._worded_keys = {each.name for each in schema.attributes if each.matcher.name not in _NUMERIC_MATCHERS}
        self._scorer: BatchScorer | None = None

    def revise(
        self,
        elements: Elements,
        scores: NDArray[np.float32],
        spans: Sequence[tuple[Span, ...]],
        candidates: Mapping[int, Sequence[int]],
        tau: float,
    ) -> dict[int, tuple[Span, ...]]:
        """Return new spans for those of the blocks, by index, on which stored parses have something to say.

        `scores` and `spans` are those that confirmed evidence has led to. `candidates` has the objects whose parses may
        help, for at least the blocks that `list_unsure` gives.
        """
        confidences = {
            index: rating for index, ids in candidates.items() if ids and (rating := _rate(spans[index])) < SURE
        }
        if not (opinions := self._gather_opinions(elements.blocks, confidences, candidates)):
            return {}
        doubted = self._model.tokenise([elements.blocks[index] for index in opinions])
        words = fold_elements(doubted)
        blocks = [BlockWords(words.texts[first:end]) for first, end in pairwise(doubted.starts.tolist())]
        best, weights = zip(*map(self._choose_alignment, blocks, opinions.values()), strict=True)
        windows = self._model.featuriser.windows
        finding = match_alignments(words, self._schema, best, windows)
        if self._scorer is None:
            own = [window for window in windows if window and finding.columns.keys() >= list_columns((window,))]
            self._scorer = BatchScorer(self._model.chain, own, ())
        said = Evidence(schema_labels(self._schema), {"record": finding}, finding.columns, [], [])
        biases = self._scorer.score(doubted, {}, finding.columns) + constraint_biases(said, self._state_labels, tau)
        biases *= (np.array(weights)[doubted.block] * (finding.confidence > 0))[:, None]
        rows = np.concatenate([np.arange(*elements.starts[index : index + 2]) for index in opinions])
        revised = self._model.decode(doubted, scores[rows] + biases)
        return {index: new for index, new, match in zip(opinions, revised, best, strict=True) if match}

    def _gather_opinions(
        self, blocks: Sequence[Block], confidences: dict[int, float], candidates: Mapping[int, Sequence[int]]
    ) -> dict[int, list[Opinion]]:
        """Return, for those of the blocks in `confidences` that get any, the opinion of each candidate's parses."""
        if not confidences:
            return {}
        parses = self._store.read_parses({id_ for index in confidences for id_ in candidates[index]}, _MAX_PARSES)
        witnesses = [
            (index, choose_independent(blocks[index].text, parses.get(id_, ())))
            for index in confidences
            for id_ in candidates[index]
        ]
        readings = self._read_again({id(mention): mention for _, mentions in witnesses for mention in mentions})
        opinions = defaultdict(list)
        for index, mentions in witnesses:
            if opinion := pool_readings(self._schema, [readings[id(each)] for each in mentions], confidences[index]):
                opinions[index].append(opinion)
        return opinions

    def _read_again(self, mentions: dict[int, Mention]) -> dict[int, Mention]:
        """Give those of the mentions that are of the model's kind the record and confidence that it now finds."""
        with self._store.read_transaction() as connection:
            own = {key: each for key, each in mentions.items() if each.text and self._rule.has_stored(connection, each)}
        blocks = [Block(mention.text) for mention in own.values()]
        results = self._model.build_results(blocks, self._model.label(blocks)) if blocks else []
        return mentions | {
            key: replace(mention, record=self._rule.make_record(result.record), confidence=result.confidence)
            for (key, mention), result in zip(own.items(), results, strict=True)
        }

    def _choose_alignment(self, block: BlockWords, opinions: Iterable[Opinion]) -> tuple[Alignment | None, float]:
        """Return the most probable of the opinions' alignments, if it is likely, and that opinion's weight."""
        best, best_weight, least = None, 0.0, LIKELY
        for record, weight in opinions:
            worded = {key: value for key, value in record.items() if key in self._worded_keys}
            if (match := align(self._schema, block, record, worded)) and match.probability > least:
                best, best_weight, least = match, weight, match.probability
        return best, best_weight


def choose_independent(text: str, mentions: Iterable[Mention]) -> list[Mention]:
    """Return the first few mentions that are near copies neither of the text nor of each other."""
    chosen: list[Mention] = []
    for mention in mentions:
        others = (text, *(each.text for each in chosen))
        if len(chosen) < _MAX_TEXTS and not (
            mention.text and any(is_near_copy(mention.text, other) for other in others)
        ):
            chosen.append(mention)
    return chosen


def pool_readings(schema: Schema, readings: Sequence[Mention], min_confidence: float) -> Opinion | None:
    """Return the surest of the readings that agree most on the key, if it is surer than `min_confidence`.

    Its weight is their share of all the confidence. An added 1 stands for the block's own reading.
    """
    by_key = defaultdict(list)
    for reading in readings:
        by_key[schema.search_text(reading.record)].append(reading)
    agreeing = max(by_key.values(), key=_sum_confidences, default=[])
    surest = max(agreeing, key=attrgetter("confidence"), default=None)
    if surest is None or surest.confidence <= min_confidence:
        return None
    return Opinion(surest.record, _sum_confidences(agreeing) / (_sum_confidences(readings) + 1))


def _sum_confidences(mentions: Iterable[Mention]) -> float:
    return sum(mention.confidence for mention in mentions)
