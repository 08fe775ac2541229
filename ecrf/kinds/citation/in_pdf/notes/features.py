"""What the model of notes sees of each row: its size and place, its mark, and the rows around it.

`in_text.features` explains columns and templates. The model file holds hashes of both. Sizes are compared with those of
the main text, so that nothing depends on a paper's format, and no column holds a word, so that any language will do.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecrf.kinds.citation.in_pdf.entries import is_below
from ecrf.kinds.citation.in_pdf.notes.answers import describe_answers
from ecrf.kinds.citation.in_pdf.notes.marks import SMUDGE, Mark, is_notes_heading, list_calls
from ecrf.kinds.citation.in_pdf.notes.rows import Page
from ecrf.kinds.citation.in_pdf.rows import CAPTION, Row, is_list_heading, is_section_heading
from ecrf.kinds.citation.in_text.features import hash_features
from ecrf.kinds.citation.in_text.shapes import Column
from ecrf.text.patterns import lazy

TEMPLATES = """
    size, size leading, size pitch, size step, step gap, step> gap>, gap, gap>, size gap place, size under over,
    place under, size under place, width size under, bold length, cells, cells<, digits length, start, stop length,
    style, style size, style start, style series, style called, style gap, style indent, style outdent, style cells,
    style series called, style series size, style called size, style under size, style step gap, style length digits,
    style stop< fill<, style peers series, style first gap, style first called over, style aligned, series aligned,
    style> series>, style> series> step>, style> stop fill, style< indent, style< series< step, style bold stop,
    stop< fill< gap, stop< start gap, stop< fill< start step, fill< gap indent, gap indent start, gap aligned marked,
    heading, heading<, heading< style, heading> gap>, section, section style, section like_notes, section series,
    section like_notes gap marked, section like_notes under, section like_notes style series, section bold step,
    section marked gap start, section size under, section like_notes aligned gap,
    marks_above marks_below, marks_above size under, marks_above marks_below size under, marks_above gap step,
    marks_above marks_below section, marks_above aligned marked gap, block_called size under, block_called marked,
    block_called marks_above under, block_top marks_above, block_top style, block_top size under,
    block_top block_called,
    carry, carry size under, carry marks_above marks_below, carry start gap, carry block_top under, carry aligned,
    between, between marked, between size, between section, between gap marked, between size marked calls,
    calls marked size, calls marked style, calls marked section, calls between under,
    cites size, cites marked, cites under size, notice, notice marked, notice gap, far, far marks_above, far gap place,
    owed citing items, owed citing section, owed marked section, owed citing marked size, owed between size,
    owed citing between, section like_notes between, section between calls, section citing marked
"""

_CITING = lazy(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\b(?:pp?|S|vol|ed|cit|[Ii]bid|[Ee]bd)\.")
_NOTICE = lazy(r"©|@|\bISSN|[Cc]opyright|[Dd]ownloaded|[Ll]icen[cs]e|[Rr]eceived|[Cc]orrespond|doi\.org|DOI")
_SIZES = 0.62, 0.72, 0.8, 0.87, 0.93, 0.975, 1.03, 1.1, 1.25  # as shares of another size
_LIKE_SIZE = 0.06  # the greatest relative difference between two sizes that count as one
_NEAR_MARKS = 6  # on each side of a mark, among which the numbers before and after it are sought
_LONG_ROW = 25  # characters
_NEW_COLUMN, _NEW_PAGE = 8, 9  # the values of "gap" that follow those for distances
_NOTES, _LIST, _OTHER = 1, 2, 3  # the sorts of headings


def build_keys(pages: Sequence[Page], marks: Sequence[Mark]) -> NDArray[np.uint64]:
    """Return the feature keys of the pages' rows, which have these marks, with shape [rows][templates]."""
    rows = [row for page in pages for row in page.rows]
    sizes = _smooth_sizes(rows)
    body = _find_body_size(rows, sizes)
    columns = _describe_texts(rows, marks) | _describe_looks(rows, sizes, body) | _describe_marks(rows, marks, sizes)
    columns |= _describe_places(pages, sizes, body)
    columns |= _describe_blocks(rows, sizes, columns) | _describe_sections(rows, sizes, columns)
    columns |= _describe_series(marks, sizes, columns) | describe_answers(rows, marks, columns)
    return hash_features(columns, TEMPLATES)


def _bucket(values: ArrayLike, *edges: float) -> Column:
    return np.searchsorted(edges, values, "right").astype(np.int64)


def _column(values: Iterable[int]) -> Column:
    return np.fromiter(values, np.int64)


def _is_like(size: float, other: float) -> bool:
    return abs(size - other) <= _LIKE_SIZE * other


def _smooth_sizes(rows: Sequence[Row]) -> list[float]:
    """Return the rows' sizes. Where they waver from row to row, as after OCR, each is the median of its neighbours'."""
    sizes = [row.size for row in rows]
    if sum(row.size != above.size for above, row in pairwise(rows) if not row.opens_paragraph) < len(rows) / 5:
        return sizes
    smoothed = []
    for index, row in enumerate(rows):
        low = high = index
        while low > max(index - 3, 0) and _is_close_under(rows[low], rows[low - 1]):
            low -= 1
        while high < min(index + 3, len(rows) - 1) and _is_close_under(rows[high + 1], rows[high]):
            high += 1
        smoothed.append(median(sizes[low : high + 1]) if high > low else row.size)
    return smoothed


def _is_close_under(row: Row, above: Row) -> bool:
    return is_below(row, above) and row.baseline - above.baseline < 1.55 * max(row.size, above.size)


def _find_body_size(rows: Sequence[Row], sizes: Sequence[float]) -> float:
    """Return the size of the main text: the largest that is common. Notes may well fill more lines than it does."""
    counts = Counter(round(size, 1) for row, size in zip(rows, sizes, strict=True) if len(row.text) > _LONG_ROW)
    common = dict(counts.most_common(50)) or {sizes[0]: 1}
    near = {size: sum(count for other, count in common.items() if _is_like(other, size)) for size in common}
    largest = max(size for size in common if near[size] >= 0.4 * max(near.values()))
    return max((size for size in common if size <= largest and size > 0.92 * largest), key=common.__getitem__)


def _describe_texts(rows: Sequence[Row], marks: Sequence[Mark]) -> dict[str, Column]:
    texts = [row.text[mark.end :] or " " for row, mark in zip(rows, marks, strict=True)]
    return {
        "length": _bucket([len(text) for text in texts], 2, 5, 12, 25, 45),
        "digits": _bucket([sum(map(str.isdigit, text)) / len(text) for text in texts], 0.01, 0.15, 0.4),
        "start": _column(_classify(text[0]) for text in texts),
        "stop": _column(_classify(text[-1]) for text in texts),
        "cites": _column(min(len(_CITING.findall(text)), 2) for text in texts),
        "notice": _column(_NOTICE.search(text) is not None for text in texts),
        "bold": _column(row.bold + row.bold_start for row in rows),
        "cells": _column(min(row.cells, 4) for row in rows),
    }


def _classify(character: str) -> int:
    if character.isalnum():
        return 1 if character.islower() else 2 if character.isdigit() else 3
    return 4 if character in ".。?!" else 5 if character in ",;:-–/" else 6 if character in "\"'“”„‘’«»" else 7


def _describe_looks(rows: Sequence[Row], sizes: Sequence[float], body: float) -> dict[str, Column]:
    """Describe each row's type and spacing, and how it stands to the row above."""
    size = np.array(sizes)
    left, right, baseline = np.array([(row.left, row.right, row.baseline) for row in rows]).T
    pitch = (right - left) / [max(len(row.text), 1) for row in rows]  # OCR gets it right, even if not the size
    follows = np.array([False, *(is_below(row, above) for above, row in pairwise(rows))])
    distance = np.where(follows, baseline - np.roll(baseline, 1), np.inf)
    is_body = np.abs(size - body) <= np.abs(size - body).min() + _LIKE_SIZE * body
    usual_pitch, usual_width = (max(np.median(each[is_body]), 0.1) for each in (pitch, right - left))
    usual_leading = np.median(distance[is_body & follows]) if (is_body & follows).any() else 1.2 * body
    turns_page = np.diff([row.page for row in rows], prepend=0) > 0
    gap = _bucket(distance / size, 1.05, 1.32, 1.6, 2, 2.6, 3.5, 6)
    shift = (left - np.roll(left, 1)) / size
    firsts = np.flatnonzero([row.opens_paragraph for row in rows] | turns_page)
    edges = np.repeat(np.maximum.reduceat(right, firsts), np.diff(firsts, append=len(rows)))  # of the paragraphs
    indent = follows * (1 + _bucket(shift, -4, -0.3, 0.3, 4))
    return {
        "size": _bucket(size / body, *_SIZES),
        "step": _bucket(size / np.roll(size, 1), *_SIZES),
        "pitch": _bucket(pitch / usual_pitch, 0.75, 0.85, 0.93, 1.05),
        "leading": _bucket(np.minimum(distance, np.roll(distance, -1)) / usual_leading, 0.6, 0.8, 0.93, 1.05, 1.5),
        "width": _bucket((right - left) / usual_width, 0.3, 0.55, 0.85, 1.3),
        "gap": np.where(follows, gap, np.where(turns_page, _NEW_PAGE, _NEW_COLUMN)),
        "indent": indent,
        "outdent": np.roll(indent, -1),
        "fill": _bucket((np.maximum(edges, np.roll(right, 1) * follows) - right) / size, 0.5, 3, 8),
    }


def _describe_marks(rows: Sequence[Row], marks: Sequence[Mark], sizes: Sequence[float]) -> dict[str, Column]:
    """Describe each mark: whether the marks nearby count up to it and on from it, and whether the text calls it."""
    series, peers, called, aligned = np.zeros((4, len(rows)), np.int64)
    by_style: dict[int, list[int]] = {}
    last_calls: dict[str, int] = {}  # the last page on which each mark is called
    for page, group in groupby(range(len(rows)), lambda index: rows[index].page):
        indices = list(group)
        last_calls |= {call: page for index in indices for call in list_calls(rows[index], marks[index])}
        for index in indices:
            if marks[index].style:
                by_style.setdefault(marks[index].style, []).append(index)
                called[index] = (marks[index].text in last_calls) + (last_calls.get(marks[index].text) == page)
    for indices in by_style.values():
        for place, index in enumerate(indices):
            before, after = (
                [marks[i].number - marks[index].number for i in side if abs(sizes[i] / sizes[index] - 1) < 0.14]
                for side in (indices[max(place - _NEAR_MARKS, 0) : place], indices[place + 1 : place + 1 + _NEAR_MARKS])
            )
            series[index] = 1 + 3 * _rate_step(before, -1) + _rate_step(after, 1)
            peers[index] = min(len(before) + len(after), 3)
    # How a row is aligned with the last one whose mark seems real.
    last = None
    for index, row in enumerate(rows):
        if last and last.page >= row.page - 1:
            aligned[index] = 1 + bisect_left((-5, -0.7, 0.7, 5), (row.left - last.left) / row.size)
        if series[index] > 1 or called[index] == 2:
            last = row
    style = _column(mark.style for mark in marks)
    return {
        "style": style,
        "marked": (style > 0).astype(np.int64) + ((series > 1) | (called == 2)),
        "first": _column(mark.number == 1 for mark in marks),
        "series": series,
        "peers": peers,
        "called": called,
        "aligned": aligned,
    }


def _rate_step(differences: list[int], step: int) -> int:
    """Return 2 if a mark nearby is one step away, and 1 if one is two steps away, as when OCR has lost a mark."""
    return 2 if step in differences else int(2 * step in differences)


def _describe_places(pages: Sequence[Page], sizes: Sequence[float], body: float) -> dict[str, Column]:
    """Describe where each row stands on its page, and how many rows of larger text stand over it and under it."""
    over, under, place, start = [], [], [], 0
    for page in pages:
        if not page.rows:
            continue
        size, start = np.array(sizes[start : start + len(page.rows)]), start + len(page.rows)
        left, right, baseline = np.array([(row.left, row.right, row.baseline) for row in page.rows]).T
        # A chart may have thousands of rows, so each is compared with a limited number.
        text = np.flatnonzero([len(row.text) > _LONG_ROW for row in page.rows])[:400]
        overlaps = (left[text] < right[:, None]) & (right[text] > left[:, None])
        is_larger = overlaps & (size[text] > np.minimum(1.04 * size, 0.97 * body)[:, None])
        drop = baseline[text] - baseline[:, None]
        over.append(_bucket((is_larger & (drop < 0)).sum(axis=1), 1, 4))
        under.append(_bucket((is_larger & (drop > 0)).sum(axis=1), 1, 3, 8))
        place.append(_bucket(baseline / page.height, 0.12, 0.3, 0.5, 0.7, 0.82, 0.9, 0.94))
    return {"over": np.concatenate(over), "under": np.concatenate(under), "place": np.concatenate(place)}


def _describe_blocks(rows: Sequence[Row], sizes: Sequence[float], columns: dict[str, Column]) -> dict[str, Column]:
    """Describe each row's block: the close rows of its size above and below it, such as all the notes of a column."""
    gap, marked, called, under, cells = (columns[n].tolist() for n in ("gap", "marked", "called", "under", "cells"))
    starts = [i for i in range(len(rows)) if not i or gap[i] > 4 or abs(sizes[i] / sizes[i - 1] - 1) > 0.07]
    described = {name: np.zeros(len(rows), np.int64) for name in ("marks_above", "marks_below", "block_called")}
    top, carry, far = np.zeros((3, len(rows)), np.int64)
    last = None  # the last row of the last block that may hold notes
    for start, end in pairwise([*starts, len(rows)]):
        counts = np.cumsum([each == 2 for each in marked[start:end]])
        described["marks_above"][start:end] = np.minimum(counts, 2)
        described["marks_below"][start:end] = np.minimum(counts[-1] - counts, 2)
        described["block_called"][start:end] = max(called[start:end])
        is_table = sum(count > 2 for count in cells[max(start - 4, 0) : start + 2]) > 1
        top[start:end] = 3 if CAPTION.match(rows[start].text) else 2 if is_table else gap[start] >= _NEW_COLUMN
        if last is not None and rows[start].page - rows[last].page < 2 and _is_like(sizes[start], sizes[last]):
            is_open = not rows[last].text.endswith((".", "。"))
            if is_below(rows[start], rows[last]):
                far[start:end] = 1 + is_open
            else:
                is_full = columns["fill"][last] < 2 and columns["width"][last] > 0
                carry[start:end] = 1 + is_open + 2 * is_full + 4 * (rows[start].page == rows[last].page)
        if under[end - 1] < 2 and (counts[-1] or (carry[start] and columns["size"][start] < 6)):
            last = end - 1
    return described | {"block_top": top, "carry": carry, "far": far}


def _describe_series(marks: Sequence[Mark], sizes: Sequence[float], columns: dict[str, Column]) -> dict[str, Column]:
    """Describe the rows from each mark that seems real up to the next, and how many of the marks nearby are called."""
    between, calls = np.zeros((2, len(marks)), np.int64)
    real = [index for index in np.flatnonzero(columns["marked"] == 2).tolist() if marks[index].style != SMUDGE]
    called = columns["called"][real].tolist()
    for place, (start, end) in enumerate(pairwise([*real, len(marks)])):
        is_other = np.abs(np.array(sizes[start:end]) / sizes[start] - 1) > 0.08
        follows = end < len(marks) and 0 < marks[end].number - marks[start].number <= 2
        # 1 after a change of size, and otherwise 2, or 3 if the next mark counts on with no such change before it.
        between[start:end] = np.where(np.cumsum(is_other), 1, 2 + (follows and is_other.sum() < 3)) + 3 * is_other
        near = called[max(place - 3, 0) : place + 4]
        calls[start:end] = 1 + (2 * near.count(0) < len(near)) + (2 * near.count(2) > len(near))
    return {"between": between, "calls": calls}


def _describe_sections(rows: Sequence[Row], sizes: Sequence[float], columns: dict[str, Column]) -> dict[str, Column]:
    """Describe the heading that each row stands under. Endnotes go on past a chapter's title if marks follow it."""
    heading, section, like_notes = np.zeros((3, len(rows)), np.int64)
    marked = columns["marked"].tolist()
    current, size = 0, 0.0  # the sort of the last heading, and the size of the notes under it
    for index, row in enumerate(rows):
        following = [i for i in range(index + 1, min(index + 7, len(rows))) if marked[i] == 2]
        if is_notes_heading(row.text):
            heading[index] = current = _NOTES
            size = sizes[following[0] if following else min(index + 1, len(rows) - 1)]
        elif is_list_heading(row.text):
            heading[index] = current = _LIST
        elif row.opens_paragraph and is_section_heading(row, size if current == _NOTES else sizes[index - 1]):
            heading[index] = _OTHER
            if not (current == _NOTES and following and _is_like(sizes[following[0]], size)):
                current = 0
        section[index] = current
        like_notes[index] = current == _NOTES and 1 + _is_like(sizes[index], size)
    return {"heading": heading, "section": section, "like_notes": like_notes}
