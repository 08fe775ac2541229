"""Real first pages as training examples. gold.jsonl gives values without offsets, so each is located in its page."""

import json
import re
import tarfile
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

from ecrf.datatypes import Block
from ecrf.document.pdf import read_pages
from ecrf.kinds.header.words import CUES, cue_bit, find_emails, is_prose
from training.header.conventions import Header, Labelling, complete_labels
from training.shared.rendering.languages import guess_language

_PROBE = 14  # letters that place an inexact value
_MIN_SIMILARITY = 0.8
_NEXT_PARAGRAPH = re.compile(r"\n\n((?:[^\n]+\n){0,3}[^\n]+)\n\n")
_REPEATS = re.compile(r"(?i)correspond|address(?:es)?:|reprint|contact")


@dataclass(frozen=True)
class Page:
    """A first page: its row of gold.jsonl, its PDF, and the block read from it."""

    gold: dict[str, Any]
    pdf: bytes
    block: Block


def read_first_pages(data: Path, splits: Sequence[str]) -> list[Page]:
    """Read the labelled first pages of these splits, sorted by file name."""
    rows = map(json.loads, (data / "headers" / "gold.jsonl").read_text(encoding="utf-8").splitlines())
    gold, pages = {row["file"]: row for row in rows}, []
    for split in splits:
        with tarfile.open(data / "headers" / f"pages-{split}.tar.xz") as archive:
            for member in archive:
                if member.name in gold:
                    pdf = archive.extractfile(member).read()
                    pages.append(Page(gold[member.name], pdf, next(iter(read_pages(pdf, member.name, numbers=[1])))))
    return sorted(pages, key=lambda page: page.gold["file"])


def read_article_pages(data: Path, splits: Sequence[str]) -> list[Page]:
    """Read the first pages of the whole articles of these splits, except those that `read_first_pages` gives too."""
    pages = []
    for row in map(json.loads, (data / "articles" / "gold.jsonl").read_text(encoding="utf-8").splitlines()):
        if row["split"] in splits and not row["first_page_in_headers"]:
            pdf = (data / "articles" / row["file"]).read_bytes()
            block = next(iter(read_pages(pdf, row["file"], numbers=[1])))
            pages.append(Page(row | {"source": "articles"}, pdf, block))
    return pages


@cache
def _fold_character(character: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", character).casefold() if c.isalnum() and c not in "ˆˇ")


def letters(text: str) -> str:
    """Return the text's letters and digits, case-folded and without accents."""
    return "".join(map(_fold_character, text))


class _Finder:
    """Finds values in a page, comparing only letters and digits. Its methods return (start, end) offsets."""

    def __init__(self, text: str) -> None:
        self.letters = letters(text)
        self.places = [place for place, character in enumerate(text) for _ in _fold_character(character)]

    def exact(self, value: str) -> list[tuple[int, int]]:
        matches = re.finditer(re.escape(letters(value)), self.letters) if letters(value) else ()
        return [self._stretch(*match.span()) for match in matches]

    def near(self, value: str) -> list[tuple[int, int]]:
        """Return the exact matches or, if there are none, the stretch most like the value."""
        if matches := self.exact(value):
            return matches
        wanted, best = letters(value), (_MIN_SIMILARITY, [])
        starts = {
            (match.start() - offset) // 8 * 8
            for offset in range(0, max(len(wanted) - _PROBE, 1), _PROBE)
            for match in re.finditer(re.escape(wanted[offset : offset + _PROBE]), self.letters)
        }
        for start in sorted(starts):
            low = max(start - 10, 0)
            window = self.letters[low : start + len(wanted) + 40]
            blocks = [b for b in SequenceMatcher(None, window, wanted, False).get_matching_blocks() if b.size > 2]
            if blocks:
                first, end = blocks[0].a, blocks[-1].a + blocks[-1].size
                likeness = 2 * sum(block.size for block in blocks) / (end - first + len(wanted))
                best = max(best, (likeness, [self._stretch(low + first, low + end)]))
        return best[1]

    def long(self, value: str) -> list[tuple[int, int]]:
        """Return the stretches that share long n-grams with a text, which the page may interrupt or alter slightly."""
        wanted, size = letters(value), 2 * _PROBE
        if matches := self.exact(value):
            return matches[:1]
        ngrams = {wanted[offset : offset + size] for offset in range(len(wanted) - size + 1)}
        stretches: list[list[int]] = []
        for offset in range(len(self.letters)):
            if self.letters[offset : offset + size] in ngrams:
                if stretches and offset - stretches[-1][1] < 60:
                    stretches[-1][1] = offset + size
                else:
                    stretches.append([offset, offset + size])
        return [self._stretch(start, end) for start, end in stretches if end - start > max(100, len(wanted) / 8)]

    def _stretch(self, start: int, end: int) -> tuple[int, int]:
        return self.places[start], self.places[end - 1] + 1


def label_page(page: Page) -> Header:
    """Locate the gold values in the page. If gold lacks a field, the places that could hold it become unknown."""
    gold, block, text = page.gold, page.block, page.block.text
    finder, labelling = _Finder(text), Labelling(block)

    def size(stretch: tuple[int, int]) -> float:
        return next((run.look.size for run in block.runs if run.end > stretch[0]), 0)

    title = max(finder.near(gold["title"]), key=size, default=(0, 0))
    labelling.add("title", *title)
    abstract = [_extend_abstract(text, *stretch) for stretch in finder.long(gold.get("abstract", ""))]
    for stretch in abstract:
        labelling.add("abstract", *stretch)
    for start, end in find_emails(text):
        printed = letters(text[start:end])
        parts = [map(letters, email.split("@")) for email in gold.get("emails", ["@"])]
        if any(all(part in printed for part in email) for email in parts):
            labelling.add("email", start, end)
    for name in gold["authors"]:
        places = [stretch for stretch in finder.exact(name) if not any(labelling.taken[slice(*stretch)])]
        # A name comes again in citations and notes. The byline is the largest, and then the nearest to the title.
        if places:
            labelling.add(
                "author", *max(places, key=lambda s: (round(size(s)), s[0] > title[0], -abs(s[0] - title[1])))
            )
    missed = _add_affiliations(labelling, finder, gold)
    for author in gold.get("author_details", ()):
        for label in ("phone", "fax", "url"):
            for stretch in finder.exact(author[label]) if isinstance(author.get(label), str) else ():
                labelling.add(label, *stretch)
    example = complete_labels(labelling)
    unsure = missed or "affiliations" not in gold or gold.get("affiliations_partial", False)
    unknown = tuple(_unlabelled_stretches(labelling, prose=not abstract, other=unsure))
    if gold.get("abstract", "").startswith("Highlights"):  # not what the page calls its abstract
        unknown += tuple(span[1:3] for span in labelling.spans_with("abstract"))
    return Header(example, gold["source"], gold["layout"], unknown)


def label_article_page(page: Page) -> Header:
    """Label a page whose gold has only the title and the names, and add what those imply for the text between them."""
    header = label_page(page)
    labelling = Labelling(page.block, header.example.spans)
    for title in labelling.spans_with("title"):
        _add_translation(labelling, title[1:3])
    free = _unlabelled_stretches(labelling, prose=True, other=True)
    filled = (stretch for stretch in free if labelling.text[slice(*stretch)].strip())
    unknown = tuple(stretch for stretch in filled if not _is_within_byline(labelling, *stretch))
    return replace(header, example=labelling.to_example(), unknown=unknown)


def _add_translation(labelling: Labelling, title: tuple[int, int]) -> None:
    """Label the short paragraph after the title, if it is free and in another language."""
    if match := _NEXT_PARAGRAPH.match(labelling.text, title[1]):
        languages = {guess_language(match[1]), guess_language(labelling.text[slice(*title)])}
        if len(languages - {None}) == 2:
            labelling.add("translation", *match.span(1))


def _is_within_byline(labelling: Labelling, start: int, end: int) -> bool:
    """Whether a stretch only parts a title, name or mark from the next one, and so surely holds no field."""
    spans = labelling.spans_with("title", "translation", "author", "marker", "degree")
    is_between = any(span.end == start for span in spans) and any(span.start == end for span in spans)
    return is_between and letters(labelling.text[start:end]).strip("0123456789x") in ("", "and")


def _extend_abstract(text: str, start: int, end: int) -> tuple[int, int]:
    """Extend a stretch to the end of its paragraph, since a publisher's abstract may lack the page's last words."""
    rest = re.compile(r"(?s).*?(?=\n\n|\Z|©|Copyright|\n(?:Key|KEY|Index|\d\.? +I|INTRO|Intro))").match(text, end)
    return start, end + len(rest[0].rstrip(". \n")) if len(rest[0]) < 400 else end


def _add_affiliations(labelling: Labelling, finder: _Finder, gold: dict[str, Any]) -> bool:
    """Label the gold affiliations and their addresses, and return whether any could not be found."""
    text, missed = labelling.text, False
    parts = {
        letters((part["organisation"] or "") + (part["address"] or "")): part
        for part in gold.get("affiliation_parts", ())
    }
    for value in sorted(gold.get("affiliations", ()), key=len, reverse=True):
        count = 0
        for start, end in finder.near(value):
            line = text[text.rfind("\n", 0, start) + 1 : end]
            if count and (_REPEATS.search(text, max(start - 150, 0), start) or is_prose(line)):
                continue
            within_word = re.search(r"[\w/@.-]{3}$", text[max(start - 3, 0) : start]) and text[start].islower()
            if within_word or any(labelling.taken[start:end]):
                continue
            count += 1
            if part := parts.get(letters(value)):
                kept = len(letters(part["organisation"] or ""))
                split = next((offset for offset in range(start, end) if len(letters(text[start:offset])) >= kept), end)
            else:
                split = start + _organisation_length(text[start:end])
            labelling.add("affiliation", start, split)
            if address := re.compile(r"\w").search(text, split, end):
                labelling.add("address", address.start(), end)
        missed |= not count
    return missed


def _organisation_length(affiliation: str) -> int:
    """Return the length of an affiliation without its address.

    The address starts after the last comma-separated part that names an organisation, a unit or a subject.
    """
    naming = CUES["organisation"] | CUES["unit"] | CUES["subject"]
    parts = list(re.finditer(r"[^,;]+", affiliation))
    named = [part for part in parts if any(cue_bit(word) & naming for word in re.findall(r"\w+", part[0]))]
    last = (named or parts[:1])[-1]
    lines = last[0].rstrip().split("\n")
    ends_in_address = len(lines) > 1 and last is not parts[-1] and re.search(r"\d", lines[-1])
    return last.end() - (len(lines[-1]) + 1 if ends_in_address else 0)


def _unlabelled_stretches(labelling: Labelling, *, prose: bool, other: bool) -> Iterator[tuple[int, int]]:
    """Yield the unlabelled stretches of the paragraphs of running text if `prose`, and of the rest if `other`."""
    for paragraph in re.finditer(r"(?:[^\n]+\n?)+", labelling.text):
        lines = paragraph[0].splitlines()
        running = 2 * sum(map(is_prose, lines)) > len(lines)
        if prose if running else other and not re.fullmatch(r"(?i)[\d. ]*(abstract|introduction)\s*", paragraph[0]):
            yield from (free.span() for free in re.compile(b"\0+").finditer(labelling.taken, *paragraph.span()))
