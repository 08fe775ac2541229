"""Draw a style and a vocabulary, expand them into a reference, damage it, and read off its spans."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

from ecrf.datatypes import Example, Span
from training.shared.rendering.filters import WORDS
from training.shared.rendering.grammar import BODY, CLOSE, OPEN, Expansion, Node, read_sections
from training.shared.rendering.noise import Piece, damage
from training.shared.rendering.pools import Pools, dblp_pools, listed_pools, real_pools
from training.shared.sources import Row, read_shippable_citations

STYLES = Path(__file__).with_name("styles")
_SPAN = re.compile(f"{OPEN}([a-z-]+){BODY}([^{CLOSE}]*){CLOSE}")
# Where a value's own punctuation meets the style's, or an optional part was left out, a careful writer keeps one mark.
_TIDYING = (
    (re.compile(f"([.?!？]{CLOSE}?)[.。]"), r"\1"),
    (re.compile(f",({CLOSE}?) ?(?=[,;.])"), r"\1"),
    (re.compile("  +"), " "),
)
# What is drawn in place of a pool that the real rows leave empty.
_SUBSTITUTES = {
    "real_title": "dblp_title",
    "real_book": "dblp_book",
    "real_surname": "dblp_surname",
    "real_journal": "listed_journal",
    "real_publisher": "listed_publisher",
    "real_location": "listed_place",
}


def render_examples(data: Path, count: int, *, seed: int = 0, rows: Iterable[Row] | None = None) -> list[Example]:
    """Render `count` references, the same ones for the same arguments.

    Values are drawn from DBLP, from the word lists and from `rows`, by default the shippable citations. Each example's
    origin is "rendered:" followed by its style.
    """
    pools = dblp_pools(data) | real_pools(read_shippable_citations(data) if rows is None else rows)
    return list(islice(render_references(pools, Random(seed)), count))


def render_references(pools: Pools, random: Random) -> Iterator[Example]:
    """Yield references without end, drawing their values from `pools` and the word lists."""
    pools = listed_pools() | pools
    pools = {name: pools[substitute] for name, substitute in _SUBSTITUTES.items()} | pools
    values = {name: _draw_from(pool) for name, pool in pools.items()}
    sections = _sections()

    @cache
    def rules(style: str, language: str) -> dict[str, Node]:
        return values | sections["en"] | sections[language] | sections["common"] | sections[style]

    while True:
        style = Expansion(sections["common"], random).expand("style")
        language = Expansion(rules(style, "en"), random).expand("language")
        pieces = _split_pieces(Expansion(rules(style, language), random).expand("reference"))
        damage(pieces, random)
        yield _build_example(pieces, f"rendered:{style}")


@cache
def _sections() -> dict[str, dict[str, Node]]:
    return read_sections(sorted([*STYLES.glob("*.txt"), *(WORDS / "languages").glob("*.txt")]))


def _draw_from(pool: list[str]) -> Node:
    return lambda state: state.random.choice(pool)


def _split_pieces(marked: str) -> list[Piece]:
    """Split expanded text into alternating gaps and spans. Both ends are gaps, which may be empty."""
    for pattern, replacement in _TIDYING:
        marked = pattern.sub(replacement, marked)
    first, *rest = _SPAN.split(marked.strip())
    pieces = [Piece(first)]
    for label, text, gap in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [Piece(text, label), Piece(gap)]
    return pieces


def _build_example(pieces: list[Piece], origin: str) -> Example:
    text, spans = "", []
    for piece in pieces:
        start = len(text) + len(piece.text) - len(piece.text.lstrip())
        text += piece.text
        if piece.label and piece.text.strip():
            spans.append(Span(piece.label, start, len(text.rstrip())))
    return Example(text.rstrip(), tuple(spans), origin)
