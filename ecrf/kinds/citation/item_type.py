"""Which CSL type a record is, from its fields and from marks such as "[J]"."""

from ecrf.patterns import lazy
from ecrf.results import Record

# GB/T 7714's letters, then the media that Vancouver, APA and GOST put in brackets. "" says nothing of the type.
_MARKS = {
    **{"j": "article-journal", "m": "book", "c": "paper-conference", "d": "thesis", "r": "report", "p": "patent"},
    **{"s": "standard", "n": "article-newspaper", "eb": "webpage", "db": "dataset", "ds": "dataset", "cp": "software"},
    **{"g": "book", "a": "", "z": "", "internet": "", "online": "", "en ligne": "", "serial online": ""},
    **{"электронный ресурс": "", "текст": "", "data set": "dataset", "dataset": "dataset", "preprint": "article"},
    **{
        "computer software": "software",
        "software": "software",
        "computer program": "software",
        "blog post": "post-weblog",
    },
    **{
        "dvd": "motion_picture",
        "film": "motion_picture",
        "motion picture": "motion_picture",
        "video": "motion_picture",
    },
    **{"dissertation": "thesis", "thesis": "thesis"},
}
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
    r"proc(?:\b|eedings)|conf(?:\b|[eé]ren)|workshop|symp(?:\b|os)|congr[eè]s|meeting|colloqu|tagung|\bactes\b|\banais\b|"
    r"\bactas\b|\batti\b|конференц|会议|大会|シンポジウム"
)
_JOURNAL_PROCEEDINGS = lazy(r"nat(?:iona)?l|\bacad|\bsoc(?:\b|iety)|of the ieee$|proc\.? ieee$|endow|\binst(?:\b|itut)")
_MEETING_ACRONYM = lazy(r"[A-Z][A-Za-z]{0,5}[A-Z]{2}\b")
_NEWSPAPER = lazy(
    r"(?:times|post|guardian|herald|tribune|telegraph|zeitung|le monde|el país|wall street journal|daily \w+)$"
)
_PREPRINT_SERVERS = ("arxiv", "biorxiv", "medrxiv", "chemrxiv", "psyarxiv", "ssrn", "corr ")


def find_marks(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The type that the bracketed marks of `text` give ("" if none does), and where they stand."""
    marked, found = "", []
    for match in _MARK.finditer(text, 3):  # at the very start, "[M]" is a citation's label
        word = match[1]
        if word.lower() in _MARKS and (len(word) > 2 or word.isupper()):
            marked = marked or _MARKS[word.lower()]
            found.append(match.span())
    return marked, found


def type_of_genre(value: str) -> str:
    """The type that words such as "PhD thesis" name, or ""."""
    value = value.lower()
    return next((name for name, words in _GENRES.items() if words.search(value)), "")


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
    if "number" in record:
        return "report"
    if "page" in record and ("volume" in record or "issue" in record) and "publisher" not in record:
        return "article-journal"
    if "URL" in record and not ("publisher-place" in record or "ISBN" in record or "edition" in record):
        return "webpage"
    bookish = ("publisher", "publisher-place", "ISBN", "edition", "editor", "collection-title", "number-of-pages")
    return "book" if any(key in record for key in bookish) else "document"


def _type_of_part(record: Record, container: str, contained: bool) -> str:
    name, numbered = container.lower(), "volume" in record or "issue" in record
    if _MEETING.search(name):
        is_journal = numbered and not contained and _JOURNAL_PROCEEDINGS.search(name)
        return "article-journal" if is_journal else "paper-conference"
    if (name + " ").startswith(_PREPRINT_SERVERS):
        return "article"
    if "editor" in record and "issue" not in record:
        return "chapter"
    if numbered and not (contained and "publisher" in record):
        return "paper-conference" if "neural information processing" in name else "article-journal"
    if contained and (_MEETING_ACRONYM.match(container) or "neural information processing" in name):
        return "paper-conference"
    if contained or "publisher" in record:
        return "chapter"
    if _NEWSPAPER.search(name):
        return "article-newspaper"
    return "webpage" if "URL" in record and "page" not in record and "DOI" not in record else "article-journal"
