"""Tell which form a CSL style has printed, and whether it is fit to learn from.

Most styles know only articles, books and chapters. Given another type, they print a bare title or stray punctuation.
"""

import re

from training.shared.rendering.pieces import Form, Item, Piece

_IBID = re.compile(r"(?i)ib[ií]d|id\b|ebd|ebenda|ivi|tamże|там же|同上")
_STRAY_PUNCTUATION = re.compile(r"^[.,:;)]|\([ .,]*\)|\[[ .,]*\]|: ?[;,]|[*{}\\]")
# A cue without its value, or a count of pages that reads like a pinpoint.
_BARE_EXTENT = re.compile(r"([^\W\d]{1,2}\.? ?){0,2}\d*")
_BRACKETS = (("(", ")"), ("[", "]"))
# A full citation must print these variables, if its item has them, under one of the labels.
_NEEDED = {"container-title": {"container"}, "event-title": {"container"}, "issued": {"date", "url"}}
_NEEDED_BY_TYPE = {
    "book": {"publisher": {"publisher", "location"}},
    "thesis": {"publisher": {"institution"}},
    "report": {"publisher": {"institution", "publisher", "genre", "identifier", "url"}},
    "webpage": {"URL": {"url"}},
    "manuscript": {"archive": {"other"}, "genre": {"genre", "other"}},
    "legal_case": {"page": {"pages"}, "volume": {"volume"}},
    "legislation": {"section": {"pages"}},
    **{name: {"number": {"identifier", "genre"}} for name in ("patent", "standard")},
    **{name: {"title": {"edition", "publisher", "url", "identifier"}} for name in ("software", "dataset")},
}


def judge_form(pieces: list[Piece], item: Item, wanted: Form) -> Form | None:
    """Return the form of a rendering, or None if it is degenerate or not of the form that was wanted."""
    if _is_garbled(pieces, item):
        return None
    spans = pieces[1::2]
    labels = {span.label for span in spans}
    if wanted is Form.SHORT:
        if any(span.label == "note" and _IBID.match(span.text) for span in spans):
            return Form.IBID
        is_full = {"publisher", "location", "url", "institution"} & labels or {"container", "date"} <= labels
        return Form.SHORT if len(spans) > 1 and not is_full and {"author", "editor", "title"} & labels else None
    needed = _NEEDED | _NEEDED_BY_TYPE.get(item["type"], {})
    if any(variable in item and not labels & wanted_labels for variable, wanted_labels in needed.items()):
        return None
    if spans[0].label == "editor" and "author" not in item and not _has_cue(spans[0].text, item["editor"]):
        return None  # nothing tells these editors from authors
    names_work = "title" in labels or {"container", "volume"} <= labels
    return wanted if names_work and len(spans) > (2 if "author" in item else 1) else None


def _has_cue(text: str, names: list[dict[str, str]]) -> bool:
    """Say whether the text has a word such as "eds" besides the names and what joins them."""
    known = " ".join(part for name in names for part in name.values()).casefold()
    words = (word for word in re.findall(r"\w{2,}", text) if not word.isupper() or word.startswith(("ED", "HG", "ORG")))
    return any(word not in known and word not in ("and", "und", "et", "al") for word in map(str.casefold, words))


def _is_garbled(pieces: list[Piece], item: Item) -> bool:
    spans = pieces[1::2]
    labels = [span.label for span in spans]
    text = "".join(piece.text for piece in pieces)
    if not spans or "citation-number" in labels or _STRAY_PUNCTUATION.search(text):
        return True
    if any(text.count(left) != text.count(right) for left, right in _BRACKETS):
        return True
    if any(labels.count(label) > 1 for label in ("title", "author", "editor")):
        return True
    if item["type"] in ("legal_case", "legislation") and "author" in labels:
        return True
    return any(_is_garbled_span(span, gap.text, item) for gap, span in zip(pieces[:-1:2], spans, strict=True))


def _is_garbled_span(span: Piece, gap: str, item: Item) -> bool:
    if span.label == "title":  # printed twice
        return len(span.text) > len(item["title"]) + 12
    if span.label == "other":  # but "[J]" is a mark
        return _BARE_EXTENT.fullmatch(span.text) is not None and not gap.endswith("[")
    return span.label == "date" and re.search(r"(\d{4}).*\1|\].*\d", span.text) is not None
