"""Keeping the works that a document's footnotes and endnotes cite, and putting them after those of its list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from ecrf.datatypes import Block, Record, Run
from ecrf.extraction.kind import Part
from ecrf.extraction.parts import cut_runs
from ecrf.extraction.stated import StatedBlock
from ecrf.kinds.citation.ties.cues import SIGNAL
from ecrf.kinds.citation.ties.forms import ShortForm, read_short_form, split_words
from ecrf.kinds.citation.works.find import find_works
from ecrf.kinds.citation.works.model import load_note_splitter
from ecrf.kinds.citation.works.note_features import classify_word
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_BATCH_SIZE = 200  # notes
_ADDRESS = lazy(r"(?i)https?:|www\.")
_YEAR = lazy(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_DOI = lazy(r"\b10\.\d{4,9}/")
_EMAIL = lazy(r"(?<=[\w}]) ?@[\w-]{1,60}\.[a-z]")
# What starts a notice of how to cite the document, or of its licence.
_NOTICE = lazy(
    r"(?i)\b(?:(?:how to |please |to )?cite this|(?:suggested|recommended) citation|c[oó]mo citar|pour citer|"
    r"come citare|zitiervorschlag|empfohlene zit|open access (?:article|this)|creative commons (?:attr|pub|lic))|©"
)
_WORD = lazy(r"[^\W\d_]+")
_MAX_LEAD_WORDS = 8  # before a citation, that may yet be its first
_MAX_BARE_CHARACTERS = 120  # of a short form that the splitter takes for prose
_MIN_WORDS = 3  # of a full citation, before any address
_SHARED_WORDS = 0.8  # the share of a citation's words that another must have, to be of the same work
_MAX_CANDIDATES = 50  # citations that are compared with one


class Note(NamedTuple):
    """A footnote or an endnote."""

    mark: str  # its number or symbol, without brackets
    text: str  # without the mark
    runs: tuple[Run, ...] = ()  # of the text


class _Cited:
    """The words of some citations, by which others are found to be of the same works."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._by_word: dict[str, list[set[str]]] = defaultdict(list)
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        words = {*split_words(mend(text)), *_YEAR.findall(text)}
        for word in words:
            self._by_word[word].append(words)

    def has(self, form: ShortForm) -> bool:
        """Whether one citation has the form's year, and nearly all of the words before its pinpoint."""
        words = set(form.words)
        rarest = sorted((self._by_word[word] for word in form.words if word in self._by_word), key=len)[:2]
        return any(
            len(words & other) >= _SHARED_WORDS * len(words) and (not form.year or form.year in other)
            for citations in rarest
            for other in citations[-_MAX_CANDIDATES:]
        )


def gather_citations(references: Iterable[Block], notes: Iterable[Note], source: str | None) -> Iterator[Block]:
    """Yield the references of a document's list, and then each citation in its notes, all numbered from 1.

    A note's prose is left out, and its number becomes the "citation-number" of its works. If there is a list, the notes
    give only the works that it lacks: neither a pointer such as "See Oake 2004: 12", nor a bare web address.
    """
    listed = list(references)
    for number, block in enumerate(chain(listed, _select_citations(iter(notes), listed, source)), 1):
        yield replace(block, number=number)


def _drop_own_citations(notes: Iterator[Note]) -> Iterator[Note]:
    """Drop each unmarked note that follows a bare notice, such as "How to cite this article", and so completes it."""
    follows_notice = False
    for note in notes:
        if note.mark or not follows_notice:
            yield note
        follows_notice = len(note.text) < _MAX_BARE_CHARACTERS and bool(_NOTICE.match(note.text))


def _split_notes(notes: Iterator[Note]) -> Iterator[tuple[Note, Part | None]]:
    """Yield each note with each of its works, or with None. What a document says of itself gives no work.

    A note with an e-mail address is about an author, unless it is numbered and an earlier number cites a work.
    Even then only its full citations count, since a postal address may pass for a short one.
    """
    notes, has_cited = _drop_own_citations(notes), False
    while batch := list(islice(notes, _BATCH_SIZE)):
        texts = [_NOTICE.split(note.text.replace("\n", " "), maxsplit=1)[0] for note in batch]
        for note, parts in zip(batch, find_works(texts, load_note_splitter()), strict=True):
            if _EMAIL.search(note.text):
                may_cite = has_cited and note.mark.isdecimal()
                parts = [part for part in parts if may_cite and _is_full(note.text[part.core_start : part.core_end])]
            has_cited |= bool(parts) and note.mark.isdecimal()
            yield from ((note, part) for part in parts) if parts else [(note, None)]


def _is_full(citation: str) -> bool:
    return _names_work(citation) and not _EMAIL.search(citation)


class _Selection:
    """Decides, for each citation of a document's notes in turn, whether it gives a result."""

    def __init__(self, listed: list[Block]) -> None:
        self._listed = listed
        self._kept = _Cited()
        self._is_last_kept = not listed

    @cached_property
    def _in_list(self) -> _Cited:
        return _Cited(block.text for block in self._listed)

    def repeats(self, text: str) -> bool:
        """Whether a text is just some words of a citation that was kept, as "Oake, Peat." may be."""
        return (
            len(text) < _MAX_BARE_CHARACTERS and len((form := read_short_form(text)).words) > 1 and self._kept.has(form)
        )

    def admit(self, text: str, *, is_short: bool) -> bool:
        """Take in the next citation, and return whether to keep it."""
        form, names_work = read_short_form(text), _names_work(text)
        if form.cue in ("ibid", "idem") and (is_short or not form.words) and not names_work:
            return self._is_last_kept  # It stands or falls with the citation before it.
        if self._listed:
            self._is_last_kept = not self._in_list.has(form) if names_work and not is_short else self._kept.has(form)
        elif not (form.cue or _ADDRESS.search(text) or any(map(str.isdigit, text)) or self._kept.has(form)):
            return False  # a few words that lead to no work
        if self._is_last_kept:
            self._kept.add(text)
        return self._is_last_kept


def _select_citations(notes: Iterator[Note], listed: list[Block], source: str | None) -> Iterator[Block]:
    selection = _Selection(listed)
    for note, part in _split_notes(notes):
        if part:
            start = part.core_start if _is_prose(note.text[part.start : part.core_start]) else part.start
            text = _trim(note.text[start : part.core_end])
        elif selection.repeats(note.text):
            start, text = 0, note.text
        else:
            continue
        if selection.admit(text, is_short=not part or part.is_short):
            stated: Record = {"citation-number": note.mark} if note.mark.isalnum() else {}
            yield StatedBlock(text, source, runs=cut_runs(note.runs, start, start + len(text)), stated=stated)


def _is_prose(lead: str) -> bool:
    """Whether what the splitter left before a citation is surely no part of it. If it may be, the tagger decides."""
    words = _WORD.findall(lead)
    is_plain = all(word.islower() for word in words[1:]) and not lead.rstrip().endswith((".", ","))
    return (
        is_plain
        or len(words) > _MAX_LEAD_WORDS
        or bool(SIGNAL.search(lead))
        or any(classify_word(word) > 1 for word in words)
        or not lead[0].isupper()
    )


def _trim(text: str) -> str:
    """Drop the signs that join a citation to what follows, and any bracket that was opened before it."""
    text = text.rstrip(" \n;,:；")
    bare = text.removesuffix(".")
    return bare[:-1] if any(bare.endswith(b) and bare.count(b) > bare.count(a) for a, b in ("()", "[]", "<>")) else text


def _names_work(text: str) -> bool:
    """Whether a citation has enough to find its work by: a DOI, or several words and a year, besides any address."""
    words = split_words(_ADDRESS.split(text, maxsplit=1)[0])
    return bool(
        _DOI.search(text)
        or (_YEAR.search(text) and sum(word.isalpha() and len(word) > 2 for word in words) >= _MIN_WORDS)
    )
