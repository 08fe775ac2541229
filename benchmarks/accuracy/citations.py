"""Field accuracy of parsed citations. Values are normalised first, because the corpora differ in how they tag them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import ecrf
from benchmarks.suite.setting import CITATIONS, LISTS, Setting
from benchmarks.suite.tables import Plot, Table
from ecrf import Extractor, Result, Span
from training.shared.sources import Row, read_citations, read_lists

SURE = 0.95
UNSEEN_SET = "bilbo-notes"
FIELDS = ("author", "title", "container", "year", "volume", "issue", "pages", "editor", "publisher")
_NUMERIC = ("year", "volume", "issue", "pages")
_ROLE_WORDS = r"\b(?:and|und|et\.? al|editors?|edited|eds?|by|hrsg|hgg?)\b|\bu\. ?a\."
_IGNORED = {
    "author": _ROLE_WORDS,
    "editor": rf"^\W*in\b|{_ROLE_WORDS}",
    "container": r"^\W*in\b",
    **dict.fromkeys(("volume", "issue", "pages"), r"\b(?:vol|volume|no|pp?|pages?)\b"),
}


@dataclass
class Tally:
    """Counts of citations and of their fields.

    A `whole` citation has no wrong field, and a `sure` field has a confidence of at least SURE.
    """

    citations: int = 0
    whole: int = 0
    wanted: int = 0
    found: int = 0
    right: int = 0
    sure: int = 0
    sure_and_right: int = 0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.wanted + self.found)

    @property
    def whole_share(self) -> float:
        return 100 * self.whole / self.citations

    @property
    def sure_precision(self) -> float:
        return 100 * self.sure_and_right / self.sure

    @property
    def sure_share(self) -> float:
        return 100 * self.sure / self.found


def tally_sets(parser: Extractor, rows: Sequence[Row]) -> dict[str, Tally]:
    """Parse the rows, and return a tally for each set among them and one for "all"."""
    return tally_results(parser.extract_many(" ".join(row["text"].split()) for row in rows), rows)


def tally_results(results: Iterable[Result], rows: Sequence[Row]) -> dict[str, Tally]:
    """Compare each row with its result, and return the tallies as `tally_sets` does."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for row, result in zip(rows, results, strict=True):
        values, confidences = first_values(result.text, result.spans)
        wanted, found = _normalise_fields(row["fields"]), _normalise_fields(values)
        right = {field for field, key in found.items() if wanted.get(field) == key}
        sure = {field for field in found if confidences.get(field, confidences.get("editor", 0)) >= SURE}
        for tally in tallies["all"], tallies[row["set"]]:
            tally.citations += 1
            tally.whole += found == wanted
            tally.wanted += len(wanted)
            tally.found += len(found)
            tally.right += len(right)
            tally.sure += len(sure)
            tally.sure_and_right += len(sure & right)
    return dict(tallies)


def rows_in_split(rows: Iterable[Row], split: str) -> list[Row]:
    """Return the rows of a split that have any text."""
    return [row for row in rows if row["split"] == split and row["text"].strip()]


def first_values(text: str, spans: Iterable[Span]) -> tuple[dict[str, str], dict[str, float]]:
    """Return the value and the confidence of each label's first span. A date is reduced to its year."""
    values, confidences = {}, {}
    for label, start, end, confidence in spans:
        value = text[start:end]
        if label == "date":
            label, value = "year", "".join(re.findall(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", value)[:1])
        if value and label not in values:
            values[label], confidences[label] = value, confidence
    return values, confidences


def _normalise_fields(values: Mapping[str, str]) -> dict[str, str]:
    """Reduce each scored field to the form that is compared. Editors stand in for absent authors."""
    keys = {field: _normalise(field, values[field]) for field in FIELDS if values.get(field)}
    if "editor" in keys and "author" not in keys:
        keys["author"] = keys.pop("editor")
    return {field: key for field, key in keys.items() if key}


def _normalise(field: str, value: str) -> str:
    value = unicodedata.normalize("NFKD", value).casefold()
    if field in _NUMERIC and (numbers := re.findall(r"\d+", value)):
        return " ".join(numbers)
    return "".join(filter(str.isalnum, re.sub(_IGNORED.get(field, "$"), "", value)))


def score_citations(setting: Setting) -> Iterator[Table]:
    yield _tabulate("Citations", "citations", rows_in_split(read_citations(setting.need(CITATIONS)), setting.split))


def score_lists(setting: Setting) -> Iterator[Table]:
    """Score the tagged lists. No model learns from bilbo-notes, so all of it counts as its test split."""
    rows = [row | {"split": "test"} if row["set"] == UNSEEN_SET else row for row in read_lists(setting.need(LISTS))]
    yield _tabulate("Reference lists and footnotes", "lists", rows_in_split(rows, setting.split))


def _tabulate(title: str, plot_name: str, tested: Sequence[Row]) -> Table:
    tallies = tally_sets(ecrf.load("citation"), tested)
    rows = {
        name: {"citations": t.citations, "field F1": t.f1, "whole": t.whole_share, "sure": t.sure_share}
        | {"of those, right": t.sure_precision}
        for name, t in tallies.items()
    }
    note = f"In per cent. A whole citation has no wrong field, and a sure field a confidence of {SURE} or more."
    return Table(title, rows, note, 1, Plot(plot_name, ("field F1", "whole"), "%"))


def score_with_dblp(setting: Setting) -> Iterator[Table]:
    tested, path = rows_in_split(read_citations(setting.need(CITATIONS)), setting.split), setting.dblp_database()
    alone, attached = (tally_sets(ecrf.load("citation", database=database), tested) for database in (None, path))
    rows = {
        name: {"F1 alone": t.f1, "F1 with DBLP": attached[name].f1}
        | {"wrong alone": t.citations - t.whole, "wrong with DBLP": t.citations - attached[name].whole}
        for name, t in alone.items()
    }
    yield Table("Citations with DBLP attached", rows, decimals=2)
