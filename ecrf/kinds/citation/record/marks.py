"""Reads the bracketed marks, such as "[J]" and "[Data set]", with which a reference states its type."""

from ecrf.datatypes import Record
from ecrf.text.patterns import lazy

# GB/T 7714's letters, then the media that Vancouver, APA and GOST put in brackets. "" says nothing of the type.
_MARKS_BY_TYPE = {
    "article-journal": "j",
    "book": "m,g",
    "paper-conference": "c",
    "thesis": "d,dissertation,thesis",
    "report": "r",
    "patent": "p",
    "standard": "s",
    "article-newspaper": "n",
    "webpage": "eb",
    "dataset": "db,ds,data set,dataset",
    "software": "cp,software,computer software,computer program",
    "article": "preprint",
    "post-weblog": "blog post",
    "motion_picture": "dvd,film,motion picture,video",
    "": "a,z,internet,online,en ligne,serial online,электронный ресурс,текст",
}
_TYPE_OF_MARK = {mark: name for name, marks in _MARKS_BY_TYPE.items() for mark in marks.split(",")}
_MARK = lazy(r"\[([^\[\]］/]{1,20})(?:/(?:OL|CD|DK|MT))?[\]］]")


def read_type_marks(text: str, record: Record) -> tuple[str, list[tuple[int, int]]]:
    """Return the type that the bracketed marks of `text` give ("" if none does), and the extents of the marks.

    A mark in words, such as "[dissertation]", also goes into `record` as its genre or medium.
    """
    if "[" not in text and "［" not in text:  # most references, which are spared the search
        return "", []
    marked_type, extents = "", []
    for match in _MARK.finditer(text.replace("［", "["), 3):  # at the very start, "[M]" is a citation number
        word = match[1]
        mark_type = _TYPE_OF_MARK.get(word.lower())
        if mark_type is not None and (len(word) > 2 or word.isupper()):
            marked_type = marked_type or mark_type
            extents.append(match.span())
            if len(word) > 2:
                record.setdefault("genre" if mark_type else "medium", word)
    return marked_type, extents
