"""The masthead tagger: a CRF that finds, among all the words of a page, those that say where the paper appeared."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

from ecrf.crf.sequences import Floats
from ecrf.datatypes import Block, Record, Shape, Span
from ecrf.extraction.elements import Elements
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import ModelFile
from ecrf.kinds.header.masthead.features import FEATURES

MODEL_PATH = Path(__file__).with_name("masthead.ecrf")
FORBIDDEN = -50.0  # the score of a state that a word cannot have


def _list_values(block: Block, spans: Sequence[Span]) -> Record:
    return {label: [block.text[s.start : s.end] for s in spans if s.label == label] for label, *_ in spans}


# These are the citation parser's labels. "pages" also stands for an article's number, "issue" for a report's number,
# and "identifier" for the DOI. A date of receipt has no label.
FIELDS = ("container", "series", "genre", "volume", "issue", "pages", "date", "identifier")
# "title" is the start of the paper's own citation, "between" any word between two of its fields, and "note" all that
# is said of another work. With them, the chain decides whose a citation is from all of its words at once.
MASTHEAD = KindSpec(
    name="masthead",
    shape=Shape.ATTRIBUTES,
    labels=(*FIELDS, "title", "between", "note"),
    features=FEATURES,
    build_record=_list_values,
    plausibility=bool,
)


@cache
def load_tagger() -> Model:
    """Return the shipped tagger. A process loads it once."""
    return ModelFile(MODEL_PATH).build(MASTHEAD)


def score_page(tagger: Model, elements: Elements) -> Floats:
    """Return the state scores of one page's words. A note on another work can start only where a line does."""
    scores, text = tagger.score_states(elements), elements.blocks[0].text
    lines = np.searchsorted([match.start() for match in re.finditer("\n", text)], elements.begin)
    openings = [state in ("B-note", "S-note") for state in tagger.chain.labels]
    scores[np.ix_(np.diff(lines, prepend=-1) == 0, openings)] = FORBIDDEN
    return scores


def tag(block: Block, tagger: Model) -> tuple[Sequence[Span], list[Span]]:
    """Return the fields of the best labelling, and each link with the probability that it holds the paper's DOI.

    A first page has few DOIs but its own, so one may be worth keeping although the best labelling leaves it out.
    """
    elements = tagger.tokenise([block])
    if not elements.texts:
        return (), []
    scores = score_page(tagger, elements)
    spans = [span for span in tagger.decode(elements, scores)[0] if span.label in FIELDS]
    links = [index for index, word in enumerate(elements.texts) if "/" in word]
    if not links:
        return spans, []
    is_identifier = [state.endswith("identifier") for state in tagger.chain.labels]
    shares = tagger.chain.marginals(scores, elements.starts)[links][:, is_identifier].sum(axis=1).tolist()
    return spans, list(
        map(Span, repeat("identifier"), elements.begin[links].tolist(), elements.end[links].tolist(), shares)
    )
