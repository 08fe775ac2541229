"""Chooses a record's CSL type, from its fields and from type marks such as "[J]"."""

from functools import lru_cache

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
# The lower-case words that name each type. The first type that matches wins.
_GENRE_WORDS = {
    "thesis": r"thes[ie]s|\bdiss\b|dissert|\bph\.? ?d\b|thèse|\btes[ei]s?\b|habilitation|mémoire de|doctoral|"
    r"(?:diplom|master|bachelor|doktor|magister)arbeit|proefschrift|\bдис|学位论文|[博硕修]士",
    "patent": r"patent|brevet|патент",
    "report": r"\breport\b|\btech\.? ?rep|\brep\.|(?:working|discussion|white|research) paper|\bmemo\b|memorandum|"
    r"rapport|bericht|\brfc\b|technical note|\btr\b",
    "article": r"pre-?print",
    "manuscript": r"manuscript|unpublished|mimeo",
    "personal_communication": r"(?:personal|private) comm",
    "speech": r"presented at|\btalk\b|\bposter\b|keynote",
    "post-weblog": r"\bblog",
    "dataset": r"data ?set",
    "software": r"software|\br package",
    "motion_picture": r"\bdvd\b|\bfilm\b",
    "broadcast": r"television|podcast",
    "interview": r"interview",
    "standard": r"\bstandard\b",
}
_GENRES = {name: lazy(words) for name, words in _GENRE_WORDS.items()}
_MEETING = lazy(
    r"proc(?:\b|eedings)|con(?:f\b|f[eé]ren|gr[eè]s)|workshop|symp(?:\b|os)|meeting|colloqu|tagung|"
    r"a(?<!\wa)(?:ct[ae]s|nais|tti)\b|конференц|会议|大会|シンポジウム"
)
# "Proceedings" of an academy, a society or the IEEE are a journal.
_JOURNAL_PROCEEDINGS = lazy(r"\b(?:nat(?:iona)?l|acad|soc(?:\b|iety)|inst(?:\b|itut)|endow)|of the ieee$|proc\.? ieee$")
_JOURNAL = lazy(r"^j\b|journal|zeitschrift|revista|rivista|\brevue\b|журнал")
_MEETING_ACRONYM = lazy(r"[A-Z][A-Za-z]{0,5}[A-Z]{2}\b")
_ACRONYM_AND_YEAR = lazy(r"\b[A-Z]{3,8} ?(?:19|20|['’])\d\d\b")
_NEWSPAPER = lazy(
    r"(?:times|post|guardian|herald|tribune|telegraph|zeitung|le monde|el país|wall street journal|daily \w+)$"
)
_NEURIPS = "neural information processing"  # a conference whose proceedings are cited like a journal
_PREPRINT_SERVERS = ("arxiv", "biorxiv", "medrxiv", "chemrxiv", "psyarxiv", "ssrn", "corr ")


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


@lru_cache(maxsize=256)  # few genres are in use, and one record asks about its own several times
def type_of_genre(value: str) -> str:
    """Return the CSL type that words such as "PhD thesis" name, or ""."""
    value = value.lower()
    for name, words in _GENRES.items():
        if words.search(value):
            return name
    return ""


def infer_item_type(record: Record, *, marked_type: str, has_in_cue: bool) -> str:
    """Return a record's CSL type. The first of these that applies decides.

    1. A type mark such as "[J]", which the caller has read as `marked_type`.
    2. A genre such as "PhD thesis". Beside a container, only a few genres count.
    3. The container. `has_in_cue` says that "In" stands before it or its editors.
    4. A note that names a genre.
    5. The keys that the record has: an arXiv id, a number, a volume with pages, a URL, or those of a book.
    """
    container = record.get("container-title")
    if marked_type:
        return "chapter" if marked_type == "book" and container else marked_type
    named_type = type_of_genre(record["genre"]) if "genre" in record else ""
    if named_type and (not container or named_type in ("thesis", "patent", "report", "post-weblog")):
        return named_type
    if container:
        return _infer_type_from_container(record, container, has_in_cue)
    if "note" in record and (named_type := type_of_genre(record["note"])):
        return named_type
    if "custom" in record and "publisher" not in record:
        return "article"
    if "number" in record or ("genre" in record and "issue" in record):
        return "report"
    if "page" in record and ("volume" in record or "issue" in record) and "publisher" not in record:
        return "article-journal"
    if "URL" in record and not ("publisher-place" in record or "ISBN" in record or "edition" in record):
        return "webpage"
    book_keys = ("publisher", "publisher-place", "ISBN", "edition", "editor", "collection-title", "number-of-pages")
    return "document" if record.keys().isdisjoint(book_keys) else "book"


def _infer_type_from_container(record: Record, container: str, has_in_cue: bool) -> str:
    """Return the type of a work that appeared in a container: mostly a conference paper, an article or a chapter."""
    name, is_numbered = container.lower(), "volume" in record or "issue" in record
    if _names_meeting(name):
        is_journal = is_numbered and not has_in_cue and _JOURNAL_PROCEEDINGS.search(name)
        return "article-journal" if is_journal else "paper-conference"
    if (name + " ").startswith(_PREPRINT_SERVERS):
        return "article"
    if _NEURIPS in name:
        return "paper-conference"
    has_imprint = "publisher" in record and (has_in_cue or "publisher-place" in record)
    if "issue" in record or ("editor" not in record and ((is_numbered and not has_imprint) or _JOURNAL.search(name))):
        return "article-journal"
    if _ACRONYM_AND_YEAR.search(container) or (
        has_in_cue and "editor" not in record and _MEETING_ACRONYM.match(container)
    ):
        return "paper-conference"
    if has_in_cue or "publisher" in record or "editor" in record:
        return "chapter"
    if _NEWSPAPER.search(name):
        return "article-newspaper"
    if "publisher-place" in record:
        return "chapter"
    return "webpage" if "URL" in record and "page" not in record and "DOI" not in record else "article-journal"


@lru_cache(maxsize=4096)  # A list cites the same few journals again and again.
def _names_meeting(container: str) -> bool:
    return bool(_MEETING.search(container))
