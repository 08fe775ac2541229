"""Real first pages as training examples.

No corpus labels the parts of a masthead, but each limits what its words may be: an article's metadata gives the values,
GROBID's headers mark the lines, and the labelled first pages show what is title, byline or abstract. A draft model,
which has seen only invented pages, labels each page within those limits. What it is unsure of is not learnt from.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ecrf.datatypes import Block, Example, Span
from ecrf.document.pdf.reader import open_pages
from ecrf.extraction.model import Model
from ecrf.kinds.header.blocks import find_first_page
from ecrf.kinds.header.masthead.dois import close_up_dois
from ecrf.kinds.header.masthead.in_pdf import read_later_parts
from ecrf.kinds.header.masthead.reading import join_blocks
from ecrf.kinds.header.masthead.tagger import FIELDS, FORBIDDEN, score_page
from ecrf.kinds.header.masthead.words import describe_link
from ecrf.kinds.header.words import is_prose
from ecrf.text.folding import fold
from training.header.corpora import read_grobid_pieces
from training.header.pages import label_page, read_first_pages

_NO_MASTHEAD = ("title", "author", "affiliation", "address", "email", "phone", "keywords")
_GROBID_MASTHEAD = ("reference", "meeting", 'title level="j"')
_GROBID_NO_MASTHEAD = re.compile("titlePart|docAuthor|affiliation|address|email|phone|keyword|.*(?:submis|fund|avail)")
_MAY_BE_MASTHEAD = re.compile(
    r"(?i:journal|conference|proceedings|workshop|symposium|report|\bvol)|10\.\d{4}"
    r"|\b(?:19|20)\d\d\b(?![a-z]?[)\];],? [a-z])"
)
_BONUS = 2.0  # for a label that a page's own labels make likely
_MIN_PROBABILITY = 0.85
_PROSE_SHARE = 0.15  # of the lines of running text that are learnt from

Stretch = tuple[int, int]


@dataclass(frozen=True)
class RealPage:
    """A page, with what is known of its masthead."""

    block: Block
    source: str
    layout: str = ""
    outside: list[Stretch] = field(default_factory=list)  # surely no masthead
    inside: list[Stretch] = field(default_factory=list)  # lines that hold one
    values: dict[str, Any] | None = None  # the publisher's metadata


@dataclass(frozen=True)
class LabelledPage:
    """A page with the labels to learn. `unknown` holds the stretches that are left out."""

    example: Example
    source: str
    unknown: Sequence[Stretch] = ()


def read_articles(data: Path, splits: Sequence[str]) -> list[dict[str, Any]]:
    """Read the rows of the whole articles of these splits."""
    rows = map(json.loads, (data / "articles" / "gold.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["split"] in splits]


def read_real_pages(data: Path) -> list[RealPage]:
    """Read the training articles, the training first pages and GROBID's headers."""
    pages = [*_read_article_pages(data), *_read_first_pages(data), *_read_grobid_pages(data)]
    return [replace(page, block=close_up_dois(page.block)) for page in pages]


def _read_article_pages(data: Path) -> Iterator[RealPage]:
    for row in read_articles(data, ["train"]):
        with open_pages(data / "articles" / row["file"], None) as pages:
            place, page = find_first_page(pages, None)
            block = join_blocks([page, *read_later_parts(pages, place)])
        yield RealPage(block, row["publisher"], row["layout"], values=row)


def _read_first_pages(data: Path) -> Iterator[RealPage]:
    for page in read_first_pages(data, ["train"]):
        outside = [span[1:3] for span in label_page(page).example.spans if span.label in _NO_MASTHEAD]
        yield RealPage(page.block, page.gold["source"], page.gold["layout"], outside)


def _read_grobid_pages(data: Path) -> Iterator[RealPage]:
    for pieces in read_grobid_pieces(data):
        text, outside, inside = "", [], []
        for tag, piece in pieces:
            if piece.strip():
                start, text = len(text), text + re.sub(r" ?\n ?", "\n", piece.strip(" "))
                is_masthead = tag in _GROBID_MASTHEAD or (tag == "idno" and "10." in piece)
                inside += [(start, len(text))] * is_masthead
                outside += [(start, len(text))] * bool(_GROBID_NO_MASTHEAD.match(tag))
                # The corpus has no paragraphs, but an element that ends its line mostly ends one.
                text += "\n" if text.endswith("\n") else " "
        yield RealPage(Block(text), "grobid", "", outside, inside)


def label_real_page(draft: Model, page: RealPage, random: Random) -> LabelledPage:
    """Label a page with the draft model, within what is known of it."""
    block = page.block
    elements = draft.tokenise([block])
    scores, labels = score_page(draft, elements), np.array([state[2:] for state in draft.chain.labels])

    def select(stretches: Sequence[Stretch]) -> np.ndarray:
        chosen = np.zeros(len(scores), bool)
        for start, end in stretches:
            chosen |= (elements.middle >= start) & (elements.middle < end)
        return chosen

    is_field = np.isin(labels, FIELDS)
    scores += np.outer(select(page.outside), labels != "") * np.float32(FORBIDDEN)
    scores += np.outer(select(page.inside), _BONUS * is_field + FORBIDDEN * (labels == "note")).astype(np.float32)
    if page.values:
        for row, word in zip(scores, elements.texts, strict=True):
            is_possible = np.isin(labels, _list_possible_labels(word, page.values))
            row += np.where(is_possible, _BONUS * (not word.isalpha()), FORBIDDEN * is_field)
    is_doi = np.array(list(map(describe_link, elements.texts))) > 0
    own_doi = (page.values or {}).get("doi")
    is_own = np.array([word.endswith(own_doi) for word in elements.texts]) if own_doi else select(page.inside)
    scores += np.outer(is_doi & is_own, labels != "identifier") * np.float32(FORBIDDEN)
    [spans] = draft.decode(elements, scores)
    fields = [span for span in spans if span.label in FIELDS]
    is_unsure = draft.chain.marginals(scores, elements.starts).max(axis=1) < _MIN_PROBABILITY
    is_unsure |= select([stretch for stretch in page.inside if not _overlaps(stretch, fields)])
    is_unsure |= select([span[1:3] for span in spans if span.label == "note"])  # It may be the paper's own citation.
    if not (page.values or any(span.label == "identifier" for span in spans)):
        is_unsure |= is_doi & ~select(page.outside)  # A page's only DOI is seldom another work's.
    unknown = []
    for line in re.finditer(r"[^\n]+", block.text):
        if is_unsure[select([line.span()])].any():
            is_known = False
        elif _MAY_BE_MASTHEAD.search(line[0]):
            # If the draft has found nothing here, that may be its mistake.
            is_known = bool(page.values) or _overlaps(line.span(), fields) or _lies_in(line.span(), page.outside)
        else:
            is_known = not is_prose(line[0]) or random.random() < _PROSE_SHARE
        if not is_known:
            unknown.append(line.span())
    return LabelledPage(Example(block.text, spans, page.source, block.runs, block.page_size), page.source, unknown)


def _overlaps(stretch: Stretch, spans: Sequence[Span]) -> bool:
    return any(span.start < stretch[1] and stretch[0] < span.end for span in spans)


def _lies_in(stretch: Stretch, others: Sequence[Stretch]) -> bool:
    return any(start <= sum(stretch) // 2 < end for start, end in others)


def _list_possible_labels(word: str, values: dict[str, Any]) -> list[str]:
    """List the labels that a word could have, given an article's metadata. A value that it may not print is open."""
    folded = fold(word)
    if "10." in word:
        is_own = "doi" in values["not_printed"] or not values["doi"] or values["doi"].lower() in word.lower()
        return ["identifier"] * is_own
    if not word.isdecimal():
        is_in_name = any(part.startswith(folded[:1]) for part in fold(values["container"]).split())
        return ["date", "pages", *["container"] * (is_in_name or len(word) < 4)]
    labels = ["date"] * (len(word) < 3 or word == values["year"] or "year" in values["not_printed"])
    for label in ("container", "volume", "issue", "pages"):
        numbers = re.findall(r"\d+", values[label] or "")
        if (label != "container" and label in values["not_printed"]) or any(n.endswith(word) for n in numbers):
            labels.append(label)
    return labels
