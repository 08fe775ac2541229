"""Does the work on a page that needs no other page and no seeds, so that the parsed page can be let go."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecrf.document.html import Page
from ecrf.mining.candidates.blocks import compute_block_cues, find_blocks
from ecrf.mining.candidates.chains import Line, find_lines
from ecrf.mining.candidates.cues import Cues, Ints, Weights, prior_weights
from ecrf.mining.candidates.outline import PageText, build_outline
from ecrf.mining.candidates.pairs import Pairs, find_pairs
from ecrf.mining.candidates.sources import Sketch, sketch_template
from ecrf.mining.candidates.words import hash_text


@dataclass(frozen=True, slots=True)
class PageSummary:
    """The little that is kept of every page of a crawl, from which its shop's template is learnt."""

    sketch: Sketch
    pairs: tuple[tuple[str, str], ...]  # the names and values that are likely from the page alone
    texts: NDArray[np.uint32]  # the hash of each distinct piece


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedPage:
    """A page's candidates and their cues. It can be pickled."""

    source: str
    fragment_count: int
    outline: PageText
    pairs: Pairs
    lines: list[Line]
    blocks: Ints  # [pieces] the block of each
    block_cues: Cues
    summary: PageSummary

    @property
    def title(self) -> str:
        """The product's title, or "" if the page has none."""
        return self.outline.title


def prepare_page(page: Page, weights: Weights | None = None) -> PreparedPage:
    """Find a page's candidates, and compute their cues. `weights`, by default the shipped ones, pick likely pairs."""
    outline = build_outline(page)
    pairs, blocks = find_pairs(outline), find_blocks(outline)
    likely = np.flatnonzero(pairs.cues.score(weights or prior_weights()) > 0)
    summary = PageSummary(
        sketch_template(outline),
        tuple((pairs.names[index], pairs.values[index]) for index in likely),
        np.unique(np.array([hash_text(piece.text) for piece in outline.pieces], np.uint32)),
    )
    return PreparedPage(
        source=page.source,
        fragment_count=len(page.fragments),
        outline=PageText(pieces=outline.pieces, title=outline.title, title_pieces=outline.title_pieces),
        pairs=pairs,
        lines=list(find_lines(outline, 0)),
        blocks=blocks,
        block_cues=compute_block_cues(outline, blocks),
        summary=summary,
    )
