"""The fields of a BibTeX entry: those of an imported entry, revised, or else generated ones. None is repeated."""

from collections import Counter

from ecrf.formats.items import FILES_KEY, as_text
from ecrf.formats.readers.bibtex_fields import (
    PARENT_FIELDS,
    Fields,
    join_value,
    keys_of_fields,
    parse_fields,
    split_latex_keywords,
    strip_comments,
)
from ecrf.formats.readers.bibtex_syntax import Value, format_field_name
from ecrf.formats.writers.bibtex_values import (
    COMMON_KEYS,
    LABEL_FIELDS,
    UNDERSCORE,
    FieldGenerator,
    guard_year,
    join_keywords,
)
from ecrf.formats.writers.latex import escape_stray_signs, spell_symbols
from ecrf.formats.writers.latex_characters import find_unsettable
from ecrf.formats.writers.originals import Dialect, Part, Revision, Values, format_of_mention, may_be_joined, revise
from ecrf.formats.writers.rich_values import find_rich_values
from ecrf.object_types import Object, Original
from ecrf.text.patterns import word_set

_NAMED_BY_TYPE = ("container-title", "publisher", "issue", "number")
_LINKS = {f"custom.{name}" for name in PARENT_FIELDS}

# Styles print these fields. The others that biber knows are only stored, and so can hold more signs.
_PRINTED_FIELDS = word_set(
    "addendum address afterword annotator author bookauthor booksubtitle booktitle booktitleaddon chapter commentator "
    "edition editor editora editorb editorc eid eventtitle foreword holder howpublished institution introduction isbn "
    "issn issue issuesubtitle issuetitle journal journalsubtitle journaltitle language location mainsubtitle maintitle "
    "month note number organization origlocation origpublisher origtitle pages pagetotal part publisher pubstate "
    "school series shortauthor shortjournal shorttitle subtitle title titleaddon translator type venue version volume "
    "volumes year"
)
_STORED_FIELDS = word_set("abstract annotation annote indexsorttitle indextitle keywords library sorttitle")


def generate_fields(values: Values) -> Fields:
    """Return the fields for a record that has no entry behind it."""
    generator = FieldGenerator(values, {})
    return _name_once([part for key, value in values.items() for part in generator.generate(key, value)])


def revise_fields(stored: Object, values: Values) -> tuple[Revision, Fields]:
    """Return an object's revision and its fields, which include those that it inherits."""
    foreign = _find_foreign_keys(stored)
    values = {key: value for key, value in values.items() if key not in foreign}
    generator = FieldGenerator(values, find_rich_values(stored))
    revision = revise(stored, values, _DIALECT, generator.generate)
    parts = revision.parts
    if revision.base and revision.base.original:
        if revision.changed:
            parts = _rename_parts(revision, revision.base.original, generator)
        parts = [part._replace(value=_mend_value(part.name, part.value)) for part in parts]
    return revision, _name_once(parts)


def mend_fields(fields: Fields) -> Fields:
    """Return the fields of a declaration, such as an @xdata, without repeats or signs that would stop TeX."""
    return _name_once([Part(name, name, _mend_value(name, value)) for name, value in fields])


def find_unsettable_characters(fields: Fields) -> set[str]:
    """Return the characters that pdflatex cannot set in the fields that styles print."""
    return find_unsettable(" ".join(join_value(value) for name, value in fields if name in _PRINTED_FIELDS))


def _list_parts(original: Original) -> list[Part]:
    """List an entry's fields, own and inherited. Its links to other entries belong to no key."""
    return [
        Part("" if name in (*PARENT_FIELDS, "ids") else key, name, value)
        for key, (name, value) in zip(keys_of_fields(original), original.fields, strict=True)
        if not name.startswith("@")
    ]


def _decode_part(part: Part) -> str:
    return as_text(parse_fields(Original("bibtex", "", "", ((part.name, part.value),)))[0].value)


_DIALECT = Dialect("bibtex", _list_parts, _decode_part)


def _find_foreign_keys(stored: Object) -> set[str]:
    """Find the keys of `custom` that only other formats gave. They may be so many that biber gives up."""
    foreign: set[str] = set()
    own = COMMON_KEYS | stored.edits.keys()
    for mention in stored.mentions:
        keys = {f"custom.{name}" for name in mention.record.get("custom", ())}
        if mention.parsed or format_of_mention(mention) == "bibtex":
            # An entry's links and type are no fields to generate, but they are all that format 1 kept of them.
            own |= keys - {*_LINKS, "custom.entrytype"} if mention.original else keys
        foreign |= keys
    return foreign - own


def _rename_parts(revision: Revision, base: Original, generator: FieldGenerator) -> list[Part]:
    """Give new values the names that the base entry uses for their keys, or that its new type does."""
    old_names: dict[str, list[str]] = {}
    for part in _list_parts(base):
        old_names.setdefault(part.key, []).append(part.name)
    counts = Counter(part.key for part in revision.parts)
    parts = []
    for key, name, value in revision.parts:
        if key in _NAMED_BY_TYPE and counts[key] == 1 and (revision.is_retyped or key not in old_names):
            name = generator.names[key]
        elif key in revision.changed and key in old_names and key not in ("issued", "custom.arxiv"):
            is_single = counts[key] == len(old_names[key]) == 1
            name = old_names[key][0] if is_single or may_be_joined(key) else name
        parts.append(Part(key, name, value))
    return parts


def _mend_value(name: str, value: Value) -> Value:
    """Escape the signs that would stop TeX in this field, and remove comments, which BibTeX takes for text."""
    if not isinstance(value, str):
        return [piece if index % 2 else join_value(_mend_value(name, piece)) for index, piece in enumerate(value)]
    if name in LABEL_FIELDS and "$" not in value:
        value = spell_symbols(value)
    elif name == "year":
        value = guard_year(value)
    elif name == "language":
        value = UNDERSCORE.sub("-", value)
    if name in _PRINTED_FIELDS:
        return escape_stray_signs(strip_comments(name, value), "%#&_^$")
    return escape_stray_signs(strip_comments(name, value), "%#") if name in _STORED_FIELDS else value


def _name_once(parts: list[Part]) -> Fields:
    """Return fields whose names differ. A list's items are joined; any other repeat is named as in "title-"."""
    owners: dict[str, Part] = {}
    for part in sorted(parts, key=lambda part: (not part.value, part.key.startswith("custom."))):
        owners.setdefault(format_field_name(part.name), part)
    groups: dict[str, list[Part]] = {}
    for part in parts:
        owner = owners[name := format_field_name(part.name)]
        is_item = part.key.removeprefix("custom.") == owner.key or part.key == owner.key
        is_item = is_item and (may_be_joined(owner.key) or owner.key == "affiliation")
        if part is owner or (part.value and part.value != owner.value):
            groups.setdefault(name if part is owner or is_item else f"{name}-", []).append(part)
    return [(name, group[0].value if len(group) == 1 else _join_parts(group)) for name, group in groups.items()]


def _join_parts(parts: list[Part]) -> str:
    texts = dict.fromkeys(join_value(part.value) for part in parts)
    if parts[0].key == "keyword":
        return join_keywords(keyword for text in texts for keyword in split_latex_keywords(text))
    return (";" if parts[0].key == FILES_KEY else "; ").join(texts)
