"""Gives each work of an export a citation key: the one that it was imported with, or else a generated one."""

import pickle
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Generic, NamedTuple, TypeVar

from ecrf.datatypes import Record
from ecrf.errors import EcrfWarning
from ecrf.formats.items import OTHER_KEYS, SOURCE_FILES, as_text, name_parts, one_line, year_of
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.originals import format_of_mention
from ecrf.formats.writers.sources import join_sources
from ecrf.object_types import Mention, Object
from ecrf.text.patterns import lazy, word_set
from ecrf.text.plurals import name_first

Draft = TypeVar("Draft")

_SAFE_KEY = lazy(r"(?!\w++://)[^\W_][\w:./+&-]*")  # in every format and program; a URL is no key
_BIBTEX_KEY = lazy(r"[^\s,{}]+")
_KEY_WORD = lazy(r"[a-z0-9]+")
_KEY_PART_LENGTH = 16
_ARTICLES = word_set("an the on of in to for der die das ein eine le la les un une el los il")
# Letters that Unicode does not decompose into a Latin letter and an accent.
_LATIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SPOOLED_IN_MEMORY = 1 << 22  # bytes

# Where a key came from. Of two keys for one work, or two works for one key, the lower rank wins. A key by which
# a document cites a work, as in a .bbl file, never displaces that of the user's library.
_SET, _STATED, _BIBTEX, _SAME_FORMAT, _OTHER_FORMAT, _CITED, _NUMBER, _GENERATED = range(8)


class Keys(NamedTuple):
    """The citation keys of one work."""

    key: str
    others: tuple[str, ...]
    rank: int

    @property
    def is_generated(self) -> bool:
        return self.rank == _GENERATED

    @property
    def is_cited(self) -> bool:
        return self.rank == _CITED


class UniqueKeys:
    """The keys that an export has used. Their case is ignored, as BibTeX ignores it."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(map(str.lower, taken), 1)

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._uses

    def take(self, stem: str) -> str:
        """Reserve and return `stem` or, if that is used, the first free one of `stem`-2, `stem`-3, ..."""
        key = stem
        while key in self:
            self._uses[stem.lower()] += 1
            key = f"{stem}-{self._uses[stem.lower()]}"
        self._uses[key.lower()] = 1
        return key


class Export(Generic[Draft]):
    """The drafts of all the objects of an export, with their keys and sources.

    No key is certain before the last object is seen. So the drafts wait in a file, and only the keys are in memory.
    """

    def __init__(
        self,
        file: IO[bytes],
        objects: Iterable[Object],
        format: str,
        options: Options,
        draft: Callable[[Object], Draft],
    ) -> None:
        self._file = file
        self._offsets: list[int] = []
        self.sources: list[str] = []  # each is empty unless the options ask for them
        claims: list[tuple[int, Keys]] = []
        unusable: list[str] = []
        for stored in objects:
            self._offsets.append(file.tell())
            claims.append((stored.id, _claim_keys(stored, format, unusable)))
            self.sources.append(sys.intern(join_sources(stored, options.source_names)))
            pickle.dump(draft(stored), file)
        order = list(range(count := len(claims)))
        if options.find_rivals and claims:
            wanted = {key.lower() for _, keys in claims for key in (keys.key, *keys.others)}
            rivals = options.find_rivals(wanted, {id_ for id_, _ in claims})
            claims += [(rival.id, _claim_keys(rival, format, [])) for rival in rivals]
            order = sorted(range(len(claims)), key=lambda index: claims[index][0])
        settled = [claims[index][1] for index in order]
        self.used = _settle_keys(settled, [index < count for index in order])
        self.keys = [keys for _, keys in sorted(zip(order, settled, strict=True))[:count]]
        warn_of_keys(unusable, "keys that BibTeX cannot hold were replaced")

    def __getitem__(self, index: int) -> Draft:
        self._file.seek(self._offsets[index])
        draft: Draft = pickle.load(self._file)
        return draft

    def __iter__(self) -> Iterator[tuple[Keys, Draft, str]]:
        return ((keys, self[index], self.sources[index]) for index, keys in enumerate(self.keys))


@contextmanager
def open_export(
    objects: Iterable[Object], format: str, options: Options, draft: Callable[[Object], Draft]
) -> Iterator[Export[Draft]]:
    """Draft each object, and choose the keys that the objects have in this format."""
    with SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as file:
        yield Export(file, objects, format, options, draft)


def add_keys(objects: Iterable[Object], options: Options) -> Iterator[tuple[str, Record]]:
    """Yield each object's key and record, with its other keys and its sources under `custom`."""
    with open_export(objects, "csv", options, lambda stored: stored.record) as export:
        for keys, record, sources in export:
            custom = record.get("custom", {}) | {OTHER_KEYS: "; ".join(keys.others)}
            yield keys.key, record | {"custom": custom | {SOURCE_FILES: sources} if sources else custom}


def assign_keys(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """Yield each record with a unique key: its `citation-key` or `id`, else one like "knuth1984literate".

    Repeats end in -2, -3, ...
    """
    used, changed = UniqueKeys(), []
    for record in records:
        stated, own = as_text(record.get("citation-key")), str(record.get("id", ""))
        key = used.take(
            stated if _BIBTEX_KEY.fullmatch(stated) else own if _SAFE_KEY.fullmatch(own) else make_key(record)
        )
        if stated not in ("", key):
            changed.append(f"{stated} as {key}")
        yield key, record
    warn_of_keys(changed, "keys that are repeated, or that BibTeX cannot hold, were changed")


def list_keys(stored: Object) -> list[str]:
    """List the keys that an object would have in BibTeX if it were alone, the one that it is cited by first."""
    keys = _claim_keys(stored, "bibtex", [])
    return [keys.key, *keys.others]


def warn_of_keys(keys: list[str], problem: str) -> None:
    """Warn once of a problem that these keys have, if there are any."""
    if keys:
        named = name_first([one_line(key)[:80] for key in keys], 3)
        remedy = "to choose a work's key, set its citation-key with `ecrf db set`"
        warnings.warn(f"{problem} ({named}); {remedy}", EcrfWarning, stacklevel=1)


def _claim_keys(stored: Object, format: str, unusable: list[str]) -> Keys:
    """Return the keys that an object would have if it were alone. Those that it must give up go to `unusable`."""
    ranks: dict[str, int] = {}
    for rank, key in sorted(_list_keys(stored, format), key=lambda pair: pair[0]):
        if format != "bibtex" or _BIBTEX_KEY.fullmatch(key):
            ranks.setdefault(key, rank)
        elif key not in unusable[-1:]:
            unusable.append(key)
    key, rank = next(iter(ranks.items()), None) or (make_key(stored.record), _GENERATED)
    is_untouched = len(stored.mentions) < 2 and "citation-key" not in stored.edits
    listed = as_text(stored.record.get("custom", {}).get(OTHER_KEYS)).split("; ")
    others = dict.fromkeys(listed if is_untouched else [*listed, *ranks])
    is_usable = _BIBTEX_KEY.fullmatch if format == "bibtex" else bool
    return Keys(key, tuple(other for other in others if other != key and is_usable(other)), rank)


def _list_keys(stored: Object, format: str) -> Iterator[tuple[int, str]]:
    """Yield (rank, key) for each key of an object and of its mentions."""
    is_edited = "citation-key" in stored.edits
    if len(stored.mentions) == 1 and not is_edited:  # An entry that nothing has changed comes back as it was.
        original = stored.mentions[0].original
        if original and original.key and original.format == format != "csv":
            yield _STATED if "citation-key" in stored.record else _rank_key(stored.mentions[0], format)[0], original.key
    if key := as_text(stored.record.get("citation-key")):
        is_cited = {mention.parsed for mention in stored.mentions if mention.record.get("citation-key") == key} == {
            True
        }
        if is_edited or not is_cited:  # Of cited keys, which follow, the first to arrive is kept.
            yield _SET if is_edited else _STATED, key
    for mention in stored.mentions:
        if (ranked := _rank_key(mention, format))[0] != _GENERATED:
            yield ranked
        if stored.edits.get("citation-key", "") is not None and (key := as_text(mention.record.get("citation-key"))):
            yield _CITED if mention.parsed else _BIBTEX, key


def _rank_key(mention: Mention, format: str) -> tuple[int, str]:
    """Rank a mention's id. A number, such as a row's or PubMed's, counts only in BibTeX and in its own format."""
    own_format = format_of_mention(mention)
    key = mention.original.key if mention.original else str(mention.id)
    if mention.parsed or not key or (key.isdecimal() and not mention.original):  # That may be the entry's place.
        return _GENERATED, key
    if own_format == "bibtex" and (format == "bibtex" or _BIBTEX_KEY.fullmatch(key)):
        return _BIBTEX, key
    if own_format == format != "csv" and mention.original:
        return _NUMBER if key.isdecimal() else _SAME_FORMAT, key
    return _OTHER_FORMAT if _SAFE_KEY.fullmatch(key) and not key.isdecimal() else _GENERATED, key


def _settle_keys(claims: list[Keys], is_written: list[bool]) -> UniqueKeys:
    """Change the claims in place so that no two works share a key, and return all the keys that are used."""
    owners: dict[str, int] = {}
    for index, (key, _, rank) in enumerate(claims):
        if rank != _GENERATED and rank < claims[owners.setdefault(key.lower(), index)].rank:
            owners[key.lower()] = index
    for index, claim in enumerate(claims):
        for other in claim.others:
            owners.setdefault(other.lower(), index)
    used, shared = UniqueKeys(owners), []
    for index, (key, others, rank) in enumerate(claims):
        if rank == _GENERATED or owners[key.lower()] != index:
            wanted, key = key, used.take(key)
            shared += [f"{wanted} as {key}"] * (rank != _GENERATED and is_written[index])
        shared += [f"{other} as {key}" for other in others if owners[other.lower()] != index and is_written[index]]
        claims[index] = Keys(key, tuple(other for other in others if owners[other.lower()] == index), rank)
    warn_of_keys(shared, "works that were imported with another work's key are written under a different one")
    return used


def make_key(record: Record) -> str:
    """Generate a key such as "knuth1984literate"."""
    names = record.get("author") or record.get("editor")
    words = _ascii_words(name_parts(names[0])[0]) if names else []
    family = "".join(words[:1] if names and "literal" in names[0] else words)
    title = _ascii_words(str(record.get("title", "")))
    word = next((word for word in title if len(word) > 1 and word not in _ARTICLES), "")
    return f"{family[:_KEY_PART_LENGTH] or 'ref'}{year_of(record.get('issued')).lstrip('-')}{word[:_KEY_PART_LENGTH]}"


def _ascii_words(text: str) -> list[str]:
    text = text[:100].casefold()
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text.translate(_LATIN)) if not unicodedata.combining(c))
    return _KEY_WORD.findall(text)
