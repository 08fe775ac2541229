"""A table's row, and the tests of what it is: an entry, the rest of one, a row of totals, or a shifted row."""

from collections.abc import Iterator
from typing import NamedTuple

from ecrf.formats.items import MORE_URLS, NAME_KEYS, SHARED_KEYS
from ecrf.formats.readers.table_cells import is_dated
from ecrf.formats.readers.table_columns import Header
from ecrf.text.patterns import lazy

_RULE = lazy(r"[-=:|+_ \x1a]*+")  # under a Markdown table's header; or the Ctrl-Z that `copy` appends
_TOTAL_WORD = (
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|total g[eé]n[eé]ral|sum|summe|gesamt\w*|ergebnis|average|count"
    r"|итого|合計|合计|总计)"
)
_COUNTED = r"(?:papers?|articles?|records?|references?|rows?|items?|results?|entry|entries|study|studies|books?|works?)"
_TOTAL = lazy(rf"(?i){_TOTAL_WORD} ?:?")
# A label that is a total even without a number in another cell: "Total: 12 papers", "12 records" or "n = 12".
_COUNT = lazy(
    rf"(?i)(?:{_TOTAL_WORD}|n)(?: number)?(?: of)?(?: {_COUNTED})? ?[:=] ?[0-9][0-9,.]*+(?: \w++)?"
    rf"|(?:{_TOTAL_WORD},? (?:of )?)?\(?[0-9][0-9,.]*+ {_COUNTED}\)?(?: found| in total)?"
    rf"|(?:{_TOTAL_WORD}(?: number)?(?: of)?|number of) {_COUNTED} ?:?"
)
_LONGEST_TOTAL = 60  # characters of a cell in a row of totals
_YEAR = lazy(r"(?<![0-9])(?:1[4-9]|20)[0-9][0-9](?![0-9])")
_BARE_YEAR = lazy(r"(?:1[4-9]|20)[0-9][0-9](?:\.0)?")
_LIST_KEYS = NAME_KEYS | SHARED_KEYS | {"keyword", "note", "abstract", ""}  # of which one entry may have several cells


class Row(NamedTuple):
    """One row of a table."""

    line: int
    cells: dict[int, str]  # the filled ones, by the index of their column
    width: int = 0  # the number of cells between delimiters; 0 in a workbook, where each cell knows its column
    problem: str = ""  # why its cells could not be read
    height: int = 1  # in lines
    unsaved: bool = False  # whether it has a formula whose result the workbook does not hold
    is_past_limit: bool = False  # whether its problem is one of size
    links: tuple[tuple[int, str], ...] = ()  # in a workbook, the index and the web address of each cell with a link

    def follows(self, other: "Row") -> bool:
        """Whether this row is directly below `other`, with no blank one between."""
        return self.line == other.line + other.height


def is_blank(row: Row) -> bool:
    """Whether a row is empty, or is only a rule."""
    return not row.problem and all(map(_RULE.fullmatch, row.cells.values()))


def follow_links(header: Header, row: Row) -> Row:
    """Put a link's target in place of a label such as "View article", in the columns of addresses and DOIs."""
    targets = {
        index: target
        for index, target in row.links
        if header.columns[index].key in ("URL", "DOI", MORE_URLS) and "/" not in row.cells[index]
    }
    return row._replace(cells=row.cells | targets)


def has_year(header: Header, row: Row) -> bool:
    """Whether a row has a bare year in its place. Then it is neither a row of totals nor shifted."""
    return bool(header.year_columns and _BARE_YEAR.fullmatch(row.cells.get(header.year_columns[0], "")))


def is_total(header: Header, row: Row) -> bool:
    """Whether a row holds totals: numbers but no year, beside a word like "Total" or only in unknown columns."""
    if max(map(len, row.cells.values())) > _LONGEST_TOTAL:
        return False
    has_label, has_count, numeric_keys = False, False, []
    for key, cell in _pair_with_keys(header, row):
        if _TOTAL.fullmatch(cell):
            has_label = True
        elif _COUNT.fullmatch(cell):
            has_count = True
        elif any(map(str.isalpha, cell)) or (is_dated(key) and _YEAR.search(cell)):
            return False
        elif any(map(str.isdecimal, cell)):
            numeric_keys.append(key)
    return has_count or (bool(numeric_keys) and (has_label or not any(numeric_keys)))


def is_shifted(header: Header, row: Row) -> bool:
    """Whether a row's year has left its column, for one of names or for a neighbour's."""
    years = [row.cells[index] for index in header.year_columns if index in row.cells]
    if any(map(_YEAR.search, years)):
        return False
    has_words = any(not _RULE.fullmatch(cell) for cell in years)
    for index, cell in row.cells.items():
        if _BARE_YEAR.fullmatch(cell):
            key = header.columns[index].key
            is_beside = index - 1 in header.year_columns or index + 1 in header.year_columns
            if key in NAME_KEYS or key == "container-title" or (is_beside and has_words and key != "title"):
                return True
    return False


def could_be_entry(header: Header, row: Row, model: Row) -> bool:
    """Whether a row fits the columns and is about as full as `model`, unlike a remark such as "Saved:, 3 May"."""
    cells = list(_pair_with_keys(header, row))
    if row.problem or len(cells) < max(2, len(model.cells) // 2 + 1) or max(row.cells) >= header.width:
        return False
    return (
        any(key == "title" for key, _ in cells)
        and not cells[0][1].endswith(":")
        and not any(key == "year" and not _YEAR.search(cell) for key, cell in cells)
        and not any(key in NAME_KEYS and any(map(str.isdecimal, cell[:30])) for key, cell in cells)
    )


def continues_entry(header: Header, row: Row, first: Row, last: Row) -> bool:
    """Whether a row only adds names, keywords or the like to the entry whose rows run from `first` to `last`."""
    for index, cell in row.cells.items():
        key = header.columns[index].key
        if key not in _LIST_KEYS and not (key == "id" and cell == first.cells.get(index)):
            return False
    return row.follows(last) and any(header.columns[index].key == "title" for index in first.cells)


def _pair_with_keys(header: Header, row: Row) -> Iterator[tuple[str, str]]:
    return ((header.columns[index].key, cell) for index, cell in row.cells.items())
