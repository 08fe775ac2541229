"""BibTeX, in UTF-8. Fields that classic BibTeX lacks have biblatex's names.

bibtex_fields.py chooses each entry's fields, and bibtex_values.py generates those that no imported entry has.
bibtex_links.py keeps the links between entries right. latex.py and latex_characters.py make text safe for TeX.

An imported `@comment` is not written. That includes JabRef's `jabref-meta`, whose tree of groups, file folder and
actions on saving would not hold for a merged library. Each entry's `groups` field is kept.
"""

from collections.abc import Iterable, Iterator

from ecrf.datatypes import Record, Result
from ecrf.formats.items import SOURCE_FILES
from ecrf.formats.readers.bibtex_fields import Fields, split_keys
from ecrf.formats.readers.bibtex_syntax import format_entry
from ecrf.formats.writers.attachments import link_to_file
from ecrf.formats.writers.bibtex_fields import find_unsettable_characters, generate_fields, revise_fields
from ecrf.formats.writers.bibtex_links import Draft, Links, split_ancestors
from ecrf.formats.writers.bibtex_values import choose_type
from ecrf.formats.writers.keys import Export, Keys, assign_keys, open_export, warn_of_keys
from ecrf.formats.writers.latex import escape
from ecrf.formats.writers.latex_characters import format_preamble
from ecrf.formats.writers.options import Options
from ecrf.formats.writers.originals import list_object_values, list_values
from ecrf.object_types import Object, Original
from ecrf.text.patterns import lazy

_REFUSED_BY_BIBER = lazy(r"""["#%'()=]""")


def render_results(results: Iterable[Result], options: Options) -> Iterator[str]:
    return render_records(link_to_file(result, options) for result in results)


def render_records(records: Iterable[Record]) -> Iterator[str]:
    characters: set[str] = set()
    for key, record in assign_keys(records):
        values = list_values(record)
        fields = generate_fields(values)
        characters |= find_unsettable_characters(fields)
        yield format_entry(choose_type(values), key, fields) + "\n\n"
    if characters:
        yield format_preamble(characters)


def render_record(record: Record, key: str) -> str:
    """Write one entry under this key. Unlike a whole file, it comes with no preamble."""
    values = list_values(record)
    return format_entry(choose_type(values), key, generate_fields(values))


def render_objects(objects: Iterable[Object], options: Options) -> Iterator[str]:
    links = Links()
    characters: set[str] = set()

    def draft_object(stored: Object) -> Draft:
        draft = _draft_entry(stored)
        links.add(stored, draft)
        characters.update(find_unsettable_characters(draft.fields))
        return draft

    with open_export(objects, "bibtex", options, draft_object) as export:
        refused = [keys.key for keys in export.keys if _REFUSED_BY_BIBER.search(keys.key)]
        warn_of_keys(refused, "biber will not read a file with these keys")
        yield format_preamble(characters)
        yield from (f"{text}\n\n" for text in links.format_declarations(export))
        yield from _render_entries(export, links)


def _render_entries(export: Export[Draft], links: Links) -> Iterator[str]:
    """Write the entries in order, but a parent after its last child, as classic BibTeX demands."""
    late: set[int] = set()
    for index in links.children:
        late.update(parent for parent in links.resolve(export[index], export)[1] if parent < index)
    for index in sorted(range(len(export.keys)), key=late.__contains__):
        keys, draft = export.keys[index], export[index]
        fields = _add_other_keys(links.resolve(draft, export)[0], keys)
        if sources := export.sources[index]:  # not in `note`, which styles print
            fields = [*(field for field in fields if field[0] != SOURCE_FILES), (SOURCE_FILES, escape(sources))]
        yield format_entry(draft.type, keys.key, fields) + "\n\n"


def _draft_entry(stored: Object) -> Draft:
    values = list_object_values(stored)
    revision, fields = revise_fields(stored, values)
    if not (revision.base and (original := revision.base.original)):
        return Draft(choose_type(values), fields)
    entry_type = choose_type(values) if revision.is_retyped else original.type
    ancestors = tuple(key.lower() for _, key, _ in split_ancestors(original)[1])
    is_unchanged = revision.changed <= {"citation-key"}
    may_inherit = is_unchanged or (
        not revision.is_retyped and revision.changed <= values.keys() and _keeps_inheritance(original, fields)
    )
    kept = original._replace(declarations=()) if may_inherit else None
    return Draft(entry_type, fields, revision.base.source, kept, ancestors, is_unchanged)


def _keeps_inheritance(original: Original, fields: Fields) -> bool:
    return all(field in fields for _, _, inherited in split_ancestors(original)[1] for field in inherited)


def _add_other_keys(fields: Fields, keys: Keys) -> Fields:
    if tuple(split_keys(dict(fields).get("ids", ""))) == keys.others:
        return fields
    return [field for field in fields if field[0] != "ids"] + [("ids", ", ".join(keys.others))] * bool(keys.others)
