"""The report of `ecrf dedupe`: one HTML page with the counts, and with pairs of records side by side."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

from ecrf.datatypes import Record
from ecrf.formats.items import as_text, unmark_cut_lists
from ecrf.formats.pair_table import Pair, name_record
from ecrf.formats.writers.differences import compare_values, mark_stretches
from ecrf.formats.writers.markup import escape_html, render_head
from ecrf.formats.writers.sources import SourceCount, shorten_paths
from ecrf.object_types import Mention
from ecrf.text.plurals import pluralise

_PAIRS_IN_PART = 100  # A browser lays out only the parts that are open, and yet searches all.
_MAX_CHARACTERS = 1500  # of one value
_MAX_ABSTRACT_CHARACTERS = 300
_MAX_AUTHORS = 30
# The rows of a comparison. Each has a label, and the keys that it shows with what comes before their values.
_ROWS = {
    "Title": {"title": ""},
    "Authors": {"author": ""},
    "In": {"container-title": "", "event-title": "", "publisher": ""},
    "Details": {
        **{"issued": "", "volume": "vol. ", "issue": "no. ", "page": "pp. ", "number": "number "},
        **{"edition": "edition ", "chapter-number": "chapter ", "type": "", "genre": ""},
    },
    "Identifiers": {"DOI": "", "PMID": "PMID ", "ISBN": "ISBN "},
}
_ROWS_IN_DOUBT = _ROWS | {"Editors": {"editor": ""}, "URL": {"URL": ""}, "Abstract": {"abstract": ""}}


def render_report(
    sources: Sequence[SourceCount], removed: Sequence[Pair], doubts: Sequence[Pair], versions: Sequence[Pair]
) -> Iterator[str]:
    """Write the page. In each of the `removed` pairs, the first mention is the one that was kept."""
    from importlib.resources import files  # slow to import

    names = shorten_paths(source.source for source in sources)
    records = sum(source.records for source in sources)
    yield render_head("Duplicates", files(__package__).joinpath("duplicates.css").read_text("utf-8"))
    yield f"""<header><h1>Duplicates</h1><nav><a href="#counts">Counts</a>
<a href="#doubts">In doubt ({len(doubts):,})</a>
<a href="#removed">Removed ({len(removed):,})</a> <a href="#versions">Versions ({len(versions):,})</a></nav></header>
<main><section id="counts"><ul class="totals">
<li><b>{records:,}</b> records identified<li><b>{len(removed):,}</b> duplicates removed
<li><b>{records - len(removed):,}</b> records left<li><b>{len(doubts):,}</b> pairs in doubt</ul>
"""
    yield from _render_sources(sources)
    yield '</section><section id="doubts"><h2>Pairs in doubt</h2>\n'
    about = (
        "Both records of each pair were kept. To settle them, write their table with <code>--pairs</code>, fill it in, "
        "and hand it back with <code>--answers</code>. The likeliest are first, and words that differ are marked."
    )
    yield from _render_pairs(doubts, names, about, ("Record 1", "Record 2"), _ROWS_IN_DOUBT)
    yield '</section><section id="removed"><h2>Duplicates removed</h2>\n'
    about = (
        "Each removed record is beside the one that was kept, whose gaps it fills in the output. The least alike are "
        "first. A pair with a low probability was joined by way of a third record, or by your answer. To part two "
        "records, add a row to the table of pairs with their two <code>rec-</code> names and the answer no."
    )
    yield from _render_pairs(removed, names, about, ("Kept", "Removed"), _ROWS)
    yield '</section><section id="versions"><h2>Versions of one work</h2>\n'
    about = "Both records were kept. They seem to be two reports of one work, such as a preprint and its article."
    yield from _render_pairs(versions, names, about, ("Version 1", "Version 2"), _ROWS, has_probability=False)
    yield "</section></main>\n</body>\n</html>\n"


def _render_sources(sources: Sequence[SourceCount]) -> Iterator[str]:
    yield '<table class="sources"><tr><th>Source<th>Records<th>Works found only here\n'
    for source, records, only_here, damaged, failure in sources:
        faults = [f"{pluralise(damaged, 'entry')} could not be read." if damaged else "", failure]
        notes = "".join(f'<p class="fault">{escape_html(fault)}</p>' for fault in faults if fault)
        yield f"<tr><td>{escape_html(source)}{notes}<td>{records:,}<td>{only_here:,}\n"
    yield "</table>\n"


def _render_pairs(
    pairs: Sequence[Pair],
    names: Mapping[str | None, str],
    about: str,
    roles: tuple[str, str],
    rows: dict[str, dict[str, str]],
    *,
    has_probability: bool = True,
) -> Iterator[str]:
    yield f"<p>{about if pairs else 'There are none.'}</p>\n"
    is_parted = len(pairs) > _PAIRS_IN_PART
    for start in range(0, len(pairs), _PAIRS_IN_PART):
        part = pairs[start : start + _PAIRS_IN_PART]
        if is_parted:
            yield f"<details{'' if start else ' open'}><summary>{start + 1:,} to {start + len(part):,}</summary>\n"
        for number, pair in enumerate(part, start + 1):
            percent = "over 99%" if pair.probability >= 0.995 else f"{pair.probability:.0%}"
            chance = f" <span>{percent} likely the same</span>" if has_probability else ""
            heads = "".join(map(_render_origin, roles, (pair.first, pair.second), repeat(names)))
            yield f'<table class="pair"><tr><th>{number:,}{chance}{heads}\n'
            yield from _render_values(pair.first.record, pair.second.record, rows)
            yield f"{_render_reasons(pair)}</table>\n"
        if is_parted:
            yield "</details>\n"


def _render_origin(role: str, mention: Mention, names: Mapping[str | None, str]) -> str:
    origin = f"{names[mention.source]} [{_show('id', mention.id)}]"
    return f"<th>{role} <span>{escape_html(origin)}</span> <code>{name_record(mention.record)}</code>"


def _render_values(first: Record, second: Record, rows: dict[str, dict[str, str]]) -> Iterator[str]:
    """Write the rows that either record has a value for. Each value is compared with the other's for the same key."""
    first, second = unmark_cut_lists(first), unmark_cut_lists(second)
    for label, keys in rows.items():
        cells: tuple[list[str], list[str]] = [], []
        for key in (key for key in keys if key in first or key in second):
            a, b = (_show(key, record.get(key)) for record in (first, second))
            for cell, html in zip(cells, map(mark_stretches, compare_values(key, a, b)), strict=True):
                cell += [keys[key] + html] if html else []
        if any(cells):
            yield f"<tr><th>{label}<td>{', '.join(cells[0])}<td>{', '.join(cells[1])}\n"


def _show(key: str, value: object) -> str:
    if isinstance(value, list) and len(value) > _MAX_AUTHORS:
        return f"{_show(key, value[:_MAX_AUTHORS])} and {len(value) - _MAX_AUTHORS:,} more"
    text, limit = as_text(value), _MAX_ABSTRACT_CHARACTERS if key == "abstract" else _MAX_CHARACTERS
    return text if len(text) <= limit else f"{text[:limit].rsplit(' ', 1)[0]} …"


def _render_reasons(pair: Pair) -> str:
    rows = ((label, text) for label, text in zip(("For", "Against"), pair.join_reasons(), strict=True) if text)
    return "".join(
        f'<tr class="{label.lower()}"><th>{label}<td colspan="2">{escape_html(text)}\n' for label, text in rows
    )
