"""The GROBID and Cora headers, which are text without looks, in the header kind's convention."""

import html
import lzma
import re
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ecrf.datatypes import Block, Example
from ecrf.kinds.header.words import SYMBOLS, find_emails
from training.header.conventions import Header, Labelling, complete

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


def grobid_headers(data: Path) -> list[Header]:
    with tarfile.open(data / "headers" / "corpora" / "grobid_header.tar.xz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.name.endswith(".xml")}
    return [Header(_example(_tei_pieces(files[name].decode())), "grobid") for name in sorted(files)]


def cora_headers(data: Path) -> list[Header]:
    return [Header(_example(pieces), "cora") for pieces in cora_pieces(data)]


def cora_pieces(data: Path) -> list[list[tuple[str | None, str]]]:
    with lzma.open(data / "headers" / "corpora" / "cora_tagged_headers.txt.xz", "rt", encoding="latin-1") as file:
        tagged = [re.findall(r"<(\w+)>(.*?)</\1>", line) for line in file]
    return [
        [(_CORA.get(tag), text.replace("+L+", "\n").replace("+PAGE+", "")) for tag, text in row]
        for row in tagged
        if row
    ]


def _tei_pieces(tei: str) -> Iterator[tuple[str | None, str]]:
    front = " ".join(tei.partition("<front>")[2].split()).replace("<lb/>", "\n")
    front = re.sub(rf"((?:\n|<affiliation>) ?(?:\d\d?|[a-h]|[{SYMBOLS}])) ?\n", r"\1 ", front)  # a mark is no line
    for tag, text in re.findall(r"<([^<>]*)>([^<]*)", "<>" + front):
        label = _GROBID.get(tag.replace(' type="main"', ""))
        yield label, html.unescape(text) + "\n" * (label in ("title", "abstract"))


def _example(pieces: Iterable[tuple[str | None, str]]) -> Example:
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
            repeated = bool(labelling.having(label) and _CORRESPONDENCE.search(text, max(start - 90, 0), start))
        elif label not in ("address", None):
            repeated = False
        if repeated:
            continue
        if label == "author":
            for name in _names(text, start, end):
                labelling.add(label, *name)
        elif label == "affiliation":
            _add_affiliations(labelling, start, end)
        elif label == "email":
            found = [(start + low, start + high) for low, high in find_emails(text[start:end])]
            for stretch in found:
                labelling.add(label, *stretch)
        elif label == "phone":
            for number in re.compile(r"[+(]?\d[\d ()./+-]{5,}\d").finditer(text, start, end):
                fax = "fax" in text[max(number.start() - 8, 0) : number.start()].lower()
                labelling.add("fax" if fax else label, *number.span())
        elif label:
            heading = label in ("abstract", "keywords") and _HEADING.match(text, start, end)
            link = label == "url" and re.compile(r"http|www|ftp").search(text, start, end)
            _add(labelling, label, heading.end() if heading else link.start() if link else start, end)
    return complete(labelling)


def _add(labelling: Labelling, label: str, start: int, end: int) -> None:
    if core := _CORE.search(labelling.text, start, end):
        labelling.add(label, *core.span())


def _add_affiliations(labelling: Labelling, start: int, end: int) -> None:
    field, reached = labelling.text[start:end], 0
    for mark in _LEADING_MARK.finditer(field):
        _add(labelling, "affiliation", start + reached, start + len(field[: mark.start()].removesuffix(" and ")))
        labelling.add("marker", start + mark.start(1), start + mark.end(1))
        reached = mark.end()
    _add(labelling, "affiliation", start + reached, end)


def _names(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sources label a whole byline. Its names are parted by punctuation, by line ends, or by nothing at all."""
    byline = _NO_NAME.sub(lambda found: "," * len(found[0]), text[start:end])
    for piece in re.finditer(r"[^,]+", byline):
        words = list(re.compile(r"\S*\w\S*").finditer(byline, *piece.span()))
        full = [len(word[0].strip(".")) > 1 and "." not in word[0] and not word[0].islower() for word in words]
        crowded, first = len(words) > 4 or (len(words) == 4 and "," not in byline), 0
        for at, word in enumerate(words):
            remaining = len(words) - at - 1
            line_ends = remaining and "\n" in byline[word.end() : words[at + 1].start()]
            if not remaining or (at > first and remaining > 1 and full[at] and (crowded or line_ends)):
                if at > first or full[at]:
                    yield start + words[first].start(), start + word.end()
                first = at + 1
