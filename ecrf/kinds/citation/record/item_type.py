"""Which CSL type a record is, from its fields and from marks such as "[J]"."""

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
_MARKS = {mark: name for name, marks in _MARKS_BY_TYPE.items() for mark in marks.split(",")}
_MARK = lazy(r"[\[［]([^\[\]［］/]{1,20})(?:/(?:OL|CD|DK|MT))?[\]］]")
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
_JOURNAL_PROCEEDINGS = lazy(r"\b(?:nat(?:iona)?l|acad|soc(?:\b|iety)|inst(?:\b|itut)|endow)|of the ieee$|proc\.? ieee$")
_JOURNAL = lazy(r"^j\b|journal|zeitschrift|revista|rivista|\brevue\b|журнал")
_MEETING_ACRONYM = lazy(r"[A-Z][A-Za-z]{0,5}[A-Z]{2}\b")
_ACRONYM_AND_YEAR = lazy(r"\b[A-Z]{3,8} ?(?:19|20|['’])\d\d\b")
_NEWSPAPER = lazy(
    r"(?:times|post|guardian|herald|tribune|telegraph|zeitung|le monde|el país|wall street journal|daily \w+)$"
)
_PREPRINT_SERVERS = ("arxiv", "biorxiv", "medrxiv", "chemrxiv", "psyarxiv", "ssrn", "corr ")


def find_marks(text: str, record: Record) -> tuple[str, list[tuple[int, int]]]:
    """The type that the bracketed marks of `text` give ("" if none does), and where they stand.

    A mark in words also goes into `record`, as its genre or medium.
    """
    marked, found = "", []
    for match in _MARK.finditer(text, 3):  # at the very start, "[M]" is a citation's label
        word = match[1]
        named = _MARKS.get(word.lower())
        if named is not None and (len(word) > 2 or word.isupper()):
            marked = marked or named
            found.append(match.span())
            if len(word) > 2:
                record.setdefault("genre" if named else "medium", word)
    return marked, found


def type_of_genre(value: str) -> str:
    """The type that words such as "PhD thesis" name, or ""."""
    value = value.lower()
    for name, words in _GENRES.items():
        if words.search(value):
            return name
    return ""


def item_type(record: Record, *, marked: str, contained: bool) -> str:
    """`contained` says that "In" stands before the container or its editors."""
    container = record.get("container-title")
    if marked:
        return "chapter" if marked == "book" and container else marked
    named = type_of_genre(record["genre"]) if "genre" in record else ""
    if named and (not container or named in ("thesis", "patent", "report", "post-weblog")):
        return named
    if container:
        return _type_of_part(record, container, contained)
    if "note" in record and (named := type_of_genre(record["note"])):
        return named
    if "custom" in record and "publisher" not in record:
        return "article"
    if "number" in record or ("genre" in record and "issue" in record):
        return "report"
    if "page" in record and ("volume" in record or "issue" in record) and "publisher" not in record:
        return "article-journal"
    if "URL" in record and not ("publisher-place" in record or "ISBN" in record or "edition" in record):
        return "webpage"
    bookish = ("publisher", "publisher-place", "ISBN", "edition", "editor", "collection-title", "number-of-pages")
    return "document" if record.keys().isdisjoint(bookish) else "book"


def _type_of_part(record: Record, container: str, contained: bool) -> str:
    name, numbered = container.lower(), "volume" in record or "issue" in record
    if _MEETING.search(name):
        is_journal = numbered and not contained and _JOURNAL_PROCEEDINGS.search(name)
        return "article-journal" if is_journal else "paper-conference"
    if (name + " ").startswith(_PREPRINT_SERVERS):
        return "article"
    if "neural information processing" in name:
        return "paper-conference"
    published = "publisher" in record and (contained or "publisher-place" in record)
    if "issue" in record or ("editor" not in record and ((numbered and not published) or _JOURNAL.search(name))):
        return "article-journal"
    if _ACRONYM_AND_YEAR.search(container) or (
        contained and "editor" not in record and _MEETING_ACRONYM.match(container)
    ):
        return "paper-conference"
    if contained or "publisher" in record or "editor" in record:
        return "chapter"
    if _NEWSPAPER.search(name):
        return "article-newspaper"
    if "publisher-place" in record:
        return "chapter"
    return "webpage" if "URL" in record and "page" not in record and "DOI" not in record else "article-journal"
