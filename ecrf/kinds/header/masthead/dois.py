"""Finds the DOIs that a page prints, and chooses the paper's own among them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ecrf.datatypes import Block, Span
from ecrf.text.identifiers import find_dois, is_sound_identifier
from ecrf.text.patterns import lazy

_MAX_LENGTH = 200  # characters
_MIN_PROBABILITY = 0.25
_MAX_SIGHTINGS = 50  # on the pages of one paper's masthead
_PARAGRAPH = lazy(r"[^\n]++(?:\n[^\n]++)*+")
# What a site adds to a DOI in the address of one of the paper's pages or files.
_ADDRESS_TAIL = lazy(r"(?:/-/|/suppl|/asset/|[?&]\w++=|(?:/(?:full|abstract|e?pdf|meta|html)|\.pdf)$)")
_PLACEHOLDER = lazy(
    r"(?i)([xn?#*])\1\1\1|[/.-]x{2,3}(?![a-z0-9])"  # a run of one letter
    r"|(?<![a-z])(?:doi|tb[ad]|todo|to.?be.?[a-z]{4,12})(?![a-z0-9])"  # a word for what is missing
    r"|/[a-z._-]*+0[0._/-]{0,40}+$|^10\.0000/"  # only zeros
    # The sample DOIs of widely used LaTeX templates, which look real.
    r"|^10\.1145/(?:1122445\.1122456|0000001\.0000001|1235|1234567\.?\d*+|8888888\.7777777)$"
    r"|^10\.3390/[a-z]*+1010000$"
)
_BLANK_DOI = lazy(r"(?i)doi(?:\.org/|:? ?)(?:10\.)?x{4}")


class Sighting(NamedTuple):
    """One place that gives a DOI."""

    doi: str
    weight: float  # the probability that it is the paper's own
    onward: str = ""  # the text from its start, without white space, in case a line break has cut it short


def close_up_dois(block: Block) -> Block:
    """Join each DOI that a line break divides, so that it is one word. Spaces after it keep the other offsets."""
    characters = list(block.text)
    for _, start, end in _list_dois(block.text):
        if "\n" in (printed := block.text[start:end]):
            characters[start:end] = "".join(printed.split()).ljust(end - start)
    return replace(block, text="".join(characters))


def find_sightings(text: str, links: Sequence[Span]) -> list[Sighting]:
    """List the DOIs of a text that may be the paper's own, given that probability for each of its links."""
    owned = [link for link in links if link.confidence >= _MIN_PROBABILITY][:_MAX_SIGHTINGS]
    sightings = []
    for doi, start, end in _list_dois(text) if owned else ():
        if weight := max((span.confidence for span in owned if span.start < end and start < span.end), default=0):
            onward = "".join(text[start : end + _MAX_LENGTH].split())
            sightings.append(Sighting(doi, weight, onward[max(onward.find(doi[:7]), 0) :]))
    return sightings


def choose_doi(sightings: Sequence[Sighting]) -> str:
    """Return the DOI with the most support, or "". A supplement's DOI, which extends the paper's, supports that."""
    candidates = {_ADDRESS_TAIL.split(sighting.doi)[0] for sighting in sightings}

    def weigh(doi: str) -> tuple[float, int, str]:
        return round(sum(sighting.weight for sighting in sightings if _supports(sighting, doi)), 4), len(doi), doi

    real = [doi for doi in candidates if is_sound_identifier("DOI", doi) and not _PLACEHOLDER.search(doi)]
    return max(real, key=weigh, default="")


def has_placeholder(text: str, sightings: Sequence[Sighting]) -> bool:
    """Whether a page gives, for its own DOI, what a template has in the place of one."""
    return bool(_BLANK_DOI.search(text)) or any(_PLACEHOLDER.search(sighting.doi) for sighting in sightings)


def _supports(sighting: Sighting, doi: str) -> bool:
    own, doi = sighting.doi.lower(), doi.lower()
    if own.startswith(doi):
        return not own[len(doi) : len(doi) + 1].isalnum()
    return sighting.onward.lower().startswith(doi)


def _list_dois(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each DOI with its start and end, prefix included. None runs on into another paragraph."""
    for paragraph in _PARAGRAPH.finditer(text):
        if "10." in paragraph[0]:
            for doi, (start, end) in find_dois(paragraph[0]):
                yield doi, paragraph.start() + start, paragraph.start() + end
