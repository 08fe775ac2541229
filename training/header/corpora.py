"""Readers that bring the GROBID and Cora headers, which are text without looks, to our labelling convention."""

import html
import lzma
import re
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ecrf.datatypes import Block, Example
from ecrf.kinds.header.words import SYMBOLS, find_emails
from training.header.conventions import Header, Labelling, complete_labels

_GROBID = {
    **{"titlePart": "title", "docAuthor": "author", 'div type="abstract"': "abstract", 'ptr type="web"': "url"},
    **{"keyword": "keywords", "keywords": "keywords"},
    **{label: label for label in ("affiliation", "address", "email", "phone", "date")},
}
_CORA = {"web": "url", "keyword": "keywords"} | {
    label: label
    for label in ("title", "author", "affiliation", "address", "email", "phone", "degree", "abstract", "date")
}
_HEADING = re.compile(r"(?i)\W*(?:abstract|summary|key ?words?(?: and phrases)?|index terms)\b\W*")
_NO_NAME = re.compile(
    rf"[,;&·•|\d{SYMBOLS}()]+"
    r"|\b(?:and|AND|[Bb]y|Ph\.? ?D|M\.?D|M\.?Sc|MPH|MBBS|(?:Senior |Student )?Member|Fellow|IEEE)\b"
    r"|(?<![\w'’.-])[a-z](?![\w'’.-])"
)
_LEADING_MARK = re.compile(rf"(?:^\s*|(?<=[,;.\n] )|(?<=\n)|(?<= and ))(\d\d?|[a-h]|[{SYMBOLS}]+)\s*(?=[A-Z][a-zA-Z])")
_CORRESPONDENCE = re.compile("(?i)correspond|reprint")
_CORE = re.compile(r"(?s)[\w+(].*[\w)]|\w")


def read_grobid_headers(data: Path) -> list[Header]:
    return [Header(_build_example(map(_relabel, pieces)), "grobid") for pieces in read_grobid_pieces(data)]


def read_grobid_pieces(data: Path) -> list[list[tuple[str, str]]]:
    """Read each GROBID header as pieces of text, each with the tag before it."""
    with tarfile.open(data / "headers" / "corpora" / "grobid_header.tar.xz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.name.endswith(".xml")}
    return [_split_tei(files[name].decode()) for name in sorted(files)]


def read_cora_headers(data: Path) -> list[Header]:
    return [Header(_build_example(pieces), "cora") for pieces in _read_cora_pieces(data)]


def _read_cora_pieces(data: Path) -> list[list[tuple[str | None, str]]]:
    """Read each Cora header as (label, text) pieces. The label is None where we have none for the tag."""
    with lzma.open(data / "headers" / "corpora" / "cora_tagged_headers.txt.xz", "rt", encoding="latin-1") as file:
        tagged = [re.findall(r"<(\w+)>(.*?)</\1>", line) for line in file]
    return [
        [(_CORA.get(tag), text.replace("+L+", "\n").replace("+PAGE+", "")) for tag, text in row]
        for row in tagged
        if row
    ]


def _split_tei(tei: str) -> list[tuple[str, str]]:
    front = " ".join(tei.partition("<front>")[2].split()).replace("<lb/>", "\n")
    front = re.sub(rf"((?:\n|<affiliation>) ?(?:\d\d?|[a-h]|[{SYMBOLS}])) ?\n", r"\1 ", front)  # a mark is no line
    return [(tag, html.unescape(text)) for tag, text in re.findall(r"<([^<>]*)>([^<]*)", "<>" + front)]


def _relabel(piece: tuple[str, str]) -> tuple[str | None, str]:
    label = _GROBID.get(piece[0].replace(' type="main"', ""))
    return label, piece[1] + "\n" * (label in ("title", "abstract"))


def _build_example(pieces: Iterable[tuple[str | None, str]]) -> Example:
    """Join (label, text) pieces into an example, splitting bylines into names and trimming headings off fields."""
    text, fields = "", []
    for label, piece in pieces:
        piece = re.sub(r" (?=[,;.])", "", re.sub(r"\s*\n\s*", "\n", re.sub(" +", " ", piece))).strip(" ")
        if not text or text.endswith("\n"):
            piece = piece.lstrip()
        elif piece and piece[0] not in ",;.\n)":
            text += " "
        fields.append((label, len(text), len(text) + len(piece)))
        text += piece
    labelling, repeated = Labelling(Block(text)), False
    for label, start, end in fields:
        # Where the byline gave affiliations, those of a note on correspondence only repeat them.
        if label == "affiliation":
            repeated = bool(labelling.spans_with(label) and _CORRESPONDENCE.search(text, max(start - 90, 0), start))
        elif label not in ("address", None):
            repeated = False
        if repeated:
            continue
        if label == "author":
            for name in _split_byline(text, start, end):
                labelling.add(label, *name)
        elif label == "affiliation":
            _add_affiliations(labelling, start, end)
        elif label == "email":
            emails = [(start + low, start + high) for low, high in find_emails(text[start:end])]
            for stretch in emails:
                labelling.add(label, *stretch)
        elif label == "phone":
            for number in re.compile(r"[+(]?\d[\d ()./+-]{5,}\d").finditer(text, start, end):
                fax = "fax" in text[max(number.start() - 8, 0) : number.start()].lower()
                labelling.add("fax" if fax else label, *number.span())
        elif label:
            heading = label in ("abstract", "keywords") and _HEADING.match(text, start, end)
            link = label == "url" and re.compile(r"http|www|ftp").search(text, start, end)
            _add_trimmed(labelling, label, heading.end() if heading else link.start() if link else start, end)
    return complete_labels(labelling)


def _add_trimmed(labelling: Labelling, label: str, start: int, end: int) -> None:
    """Add a span without the punctuation and space at its ends."""
    if core := _CORE.search(labelling.text, start, end):
        labelling.add(label, *core.span())


def _add_affiliations(labelling: Labelling, start: int, end: int) -> None:
    """Split an affiliation field at its footnote marks, and label the marks and the parts."""
    field, reached = labelling.text[start:end], 0
    for mark in _LEADING_MARK.finditer(field):
        _add_trimmed(
            labelling, "affiliation", start + reached, start + len(field[: mark.start()].removesuffix(" and "))
        )
        labelling.add("marker", start + mark.start(1), start + mark.end(1))
        reached = mark.end()
    _add_trimmed(labelling, "affiliation", start + reached, end)


def _split_byline(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each name in a byline, which the corpora label as a whole.

    Names may be separated by punctuation, by line ends, or only by spaces.
    """
    byline = _NO_NAME.sub(lambda match: "," * len(match[0]), text[start:end])
    for piece in re.finditer(r"[^,]+", byline):
        words = list(re.compile(r"\S*\w\S*").finditer(byline, *piece.span()))
        full = [len(word[0].strip(".")) > 1 and "." not in word[0] and not word[0].islower() for word in words]
        crowded, first = len(words) > 4 or (len(words) == 4 and "," not in byline), 0
        for index, word in enumerate(words):
            remaining = len(words) - index - 1
            line_ends = remaining and "\n" in byline[word.end() : words[index + 1].start()]
            if not remaining or (index > first and remaining > 1 and full[index] and (crowded or line_ends)):
                if index > first or full[index]:
                    yield start + words[first].start(), start + word.end()
                first = index + 1
