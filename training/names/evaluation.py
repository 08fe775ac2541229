"""Measures the model of names on people and organisations that it did not learn from."""

from bisect import bisect
from collections.abc import Iterable

from ecrf.text.folding import fold
from ecrf.text.names import Name, split_names, split_rated_names
from training.names.lists import Printer
from training.names.sources import Sources

_BANDS = (0.5, 0.8, 0.95)  # of confidence


def key_of(name: Name) -> tuple[str, str]:
    """Return the letters of a name's given and family parts. A literal name counts as a family name."""
    given, family = name.get("given", ""), name.get("family") or name["literal"]
    return fold(given).replace(" ", ""), fold(family).removeprefix("the ").replace(" ", "")


def is_one_literal(text: str) -> bool:
    """Whether a text is read as one organisation."""
    return [list(name) for name in split_names(text)] == [["literal"]]


def report(held_out: Sources) -> None:
    """Print how often each sort of name is read rightly, and how well confidence foretells that."""
    people = [" ".join(person) for person in held_out.people]
    wordlike = [f"{given} {family}" for given, family in held_out.people if family.lower() in held_out.english]
    bodies = [name for name in held_out.organisations if " " in name]
    _print_share("real organisations of several words, kept whole", map(is_one_literal, bodies))
    _print_share("DBLP's people, not taken for organisations", (not is_one_literal(name) for name in people))
    _print_share("those whose family name is an English word", (not is_one_literal(name) for name in wordlike))
    printer = Printer(held_out, 0)
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(len(_BANDS) + 1)]
    for printed in (printer.print_list() for _ in range(10_000)):
        names, confidence = split_rated_names(printed.text)
        is_right = list(map(key_of, names)) == list(map(key_of, printed.names))
        bands[bisect(_BANDS, confidence)].append((confidence, is_right))
    for band in filter(None, bands):
        mean = sum(confidence for confidence, _ in band) / len(band)
        _print_share(f"printed lists with a confidence near {mean:.2f}, right", (is_right for _, is_right in band))


def _print_share(title: str, outcomes: Iterable[bool]) -> None:
    results = list(outcomes)
    print(f"{title}: {sum(results) / len(results):.2%} of {len(results):,}")
