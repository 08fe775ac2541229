"""Chooses the value that a product's pages agree on for each attribute, and finds those that contradict it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from ecrf.mining.candidates.sources import group_alike, is_same_feed
from ecrf.mining.candidates.words import terms
from ecrf.mining.statements import GRID, TEXT, Statement, find_stems, is_same_value, read_statement
from ecrf.product_types import Feature, MinedTuple, ProductFeature
from ecrf.text.units import Amount, Quantity, find_decimal_mark, is_same_quantity, read_amount, split_unit

_MAX_RIVALS = 12  # values of one attribute that may be chosen; each is compared with all the others
_PHRASE_VOTE = 0.5  # of a page that has the value only in its title or selling points
_COLOUR = frozenset(
    terms("colour color cor couleur farbe colore kleur kolor barva färg farve renk цвет 颜色 色 カラー 색상")
)


class _Claim(NamedTuple):
    """What one page says of one attribute."""

    source: str
    name: str
    value: str
    statement: Statement
    is_row: bool
    is_titled: bool  # whether the page's title states the attribute


def agree_features(tuples: Iterable[MinedTuple], names: Mapping[str, str]) -> tuple[ProductFeature, ...]:
    """Return one feature for each attribute of a product's lined-up tuples, with the important ones first."""
    by_attribute: defaultdict[str, list[MinedTuple]] = defaultdict(list)
    for row in tuples:
        by_attribute[row.attribute].append(row)
    by_source: defaultdict[str, list[MinedTuple]] = defaultdict(list)
    for row in chain.from_iterable(by_attribute.values()):
        by_source[row.source].append(row)
    votes = _share_votes(by_source)

    @cache
    def find_mark(source: str) -> str:
        return find_decimal_mark((row.feature or "", row.value) for row in by_source[source])

    features = [_agree(rows, names.get(key, key), votes, find_mark) for key, rows in by_attribute.items()]
    return tuple(sorted(features, key=lambda feature: not feature.important))


def gather_features(
    tuples: Mapping[str, Sequence[MinedTuple]],
    names: Mapping[str, str | None],
    grades: Mapping[str, tuple[float, str | None]],
) -> tuple[Feature, ...]:
    """Gather each source's tuples into features, the most important first and the rest in reading order.

    `grades` has an attribute's importance and the reason for it. One that is missing has none.
    """
    values: defaultdict[str, defaultdict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for row in chain.from_iterable(tuples.values()):
        values[row.attribute][row.source][row.value] = None
    features = []
    for agreed in agree_features(chain.from_iterable(tuples.values()), {key: names[key] or "" for key in values}):
        importance, reason = grades.get(agreed.attribute, (0.0, None))
        features.append(
            Feature(
                attribute=agreed.attribute,
                name=names[agreed.attribute],
                values={source: tuple(texts) for source, texts in values[agreed.attribute].items()},
                important=agreed.important,
                importance=importance,
                reason=reason,
                disagreement=bool(agreed.disagreements),
                value=agreed.value,
                number=agreed.number,
                unit=agreed.unit,
            )
        )
    return tuple(sorted(features, key=lambda feature: -feature.importance if feature.important else 0))


def _share_votes(pages: Mapping[str, Sequence[MinedTuple]]) -> dict[str, float]:
    """Give each page a vote, which it shares with the pages whose data sheets are copies of its own."""
    sources = sorted(pages)
    sheets = [{(row.feature, row.value) for row in pages[source] if row.role == "pair"} for source in sources]
    voices = group_alike(sheets, is_same_feed)
    sizes = Counter(voices)
    return {source: 1 / sizes[voice] for source, voice in zip(sources, voices, strict=True)}


def _agree(
    rows: Sequence[MinedTuple], name: str, votes: Mapping[str, float], find_mark: Callable[[str], str]
) -> ProductFeature:
    by_source = defaultdict(list)
    for row in rows:
        by_source[row.source].append(row)
    claims = [_make_claim(page_rows) for page_rows in by_source.values()]
    is_unanimous = len({(claim.value, claim.statement.quantities) for claim in claims}) == 1
    best = claims[0] if is_unanimous else _choose_claim(claims, name, votes)
    value, amount = _spell(best), read_amount(best.value, best.name) or _settle_amount(best, claims, find_mark)
    if amount and amount.unit is None:  # another page may print the unit that this one leaves out
        others = (read_amount(claim.value, claim.name) for claim in claims)
        amount = next((other for other in others if other and other.unit and other.number == amount.number), amount)
    against = [] if is_unanimous else [claim for claim in claims if claim is not best and _contradicts(claim, best)]
    if variants := [claim for claim in against if _is_variant(claim, best)]:
        value, amount = "; ".join(_drop_repeats([best, *variants])), None
    return ProductFeature(
        attribute=rows[0].attribute,
        name=name,
        value=value,
        number=amount.number if amount else None,
        unit=amount.unit if amount else None,
        important=any(row.important for row in rows),
        sources=tuple(by_source),
        disagreements={claim.source: _spell(claim) for claim in against if not _is_variant(claim, best)},
    )


def _settle_amount(best: _Claim, claims: Sequence[_Claim], find_mark: Callable[[str], str]) -> Amount | None:
    """Read an amount such as "1,250 m" by its page's decimal mark, or else as another page's amount bears out."""
    if len(readings := best.statement.quantities) != 2 or readings[0].start != readings[1].start:
        return None
    if mark := find_mark(best.source):
        return read_amount(best.value, best.name, mark)
    sure = [claim.statement.quantities[0] for claim in claims if read_amount(claim.value, claim.name)]
    numbers = [q.number for q in readings if any(is_same_quantity(q, other) for other in sure)]
    amounts = [read_amount(best.value, best.name, mark) for mark in ".,"]
    return next((amount for amount in amounts if amount and [amount.number] == numbers), None)


def _spell(claim: _Claim) -> str:
    """Return a claim's value, with its unit if that was printed in the row's name."""
    amount = read_amount(claim.value, claim.name, ".")  # either mark gives the unit
    if not amount or not split_unit(claim.name)[1] or read_amount(claim.value, "", ".") == amount:
        return claim.value
    return f"{claim.value}{'' if amount.unit in ('x', '%', '°') else ' '}{amount.unit}"


def _make_claim(tuples: Sequence[MinedTuple]) -> _Claim:
    """Choose a page's best tuple. Several with one name and different values are a list."""
    is_titled = any(row.role == "title" for row in tuples)
    claims = [
        _Claim(
            row.source,
            row.feature or "",
            row.value,
            read_statement(row.feature or "", row.value),
            row.role == "pair",
            is_titled,
        )
        for row in tuples
    ]
    if len(claims) == 1:
        return claims[0]
    best = max(claims, key=lambda claim: (_rank(claim), bool(read_amount(claim.value, claim.name))))
    chosen = tuples[claims.index(best)]
    items = [
        claim
        for claim, row in zip(claims, tuples, strict=True)
        if (row.role, row.feature, row.section) == (chosen.role, chosen.feature, chosen.section)
    ]
    if len(values := _drop_repeats(items)) < 2:
        return best
    value = "; ".join(values)
    return best._replace(value=value, statement=read_statement(best.name, value))


def _drop_repeats(claims: Sequence[_Claim]) -> list[str]:
    """Return the claims' values, without those that only repeat an earlier one or a part of it."""
    kept: list[_Claim] = []
    for claim in claims:
        if not any(_backs(claim.statement, other.statement) for other in kept[-_MAX_RIVALS:]):
            kept.append(claim)
    return [claim.value for claim in kept]


def _rank(claim: _Claim) -> int:
    """A data sheet's value beats a phrase, but its bare "Yes" does not beat an amount."""
    if claim.is_row:
        return 1 if claim.statement.answer else 3
    return 2 if claim.statement.form != TEXT else 0


def _choose_claim(claims: Sequence[_Claim], name: str, votes: Mapping[str, float]) -> _Claim:
    """Return the claim with most votes. Ties go to the attribute's own name, a plain amount and the fuller value."""
    is_denied = any(claim.statement.answer is False for claim in claims)  # then each "Yes" must contend with it
    top = max(map(_rank, claims))
    rivals = [claim for claim in claims if _rank(claim) == top or (is_denied and claim.is_row)]
    counts = Counter(claim.value for claim in rivals)
    rivals = sorted({c.value: c for c in reversed(rivals)}.values(), key=lambda c: (-counts[c.value], c.value))

    def score(rival: _Claim) -> tuple[object, ...]:
        backers = [claim for claim in claims if _backs(claim.statement, rival.statement)]
        support = sum(votes[claim.source] * (1 if claim.is_row else _PHRASE_VOTE) for claim in backers)
        amount, statement = read_amount(rival.value, rival.name), rival.statement
        return (
            round(support, 6),
            len(backers),
            statement.name == find_stems(name),
            (amount is not None) + bool(amount and amount.unit) + (read_amount(rival.value) == amount),
            counts[rival.value],
            len(statement.value) if rival.is_row else -len(statement.value),
        )

    return max(rivals[:_MAX_RIVALS], key=score)


def _backs(claim: Statement, value: Statement) -> bool:
    """Return whether a claim is the value, or a part of it, as "Android" is of "Android 7.0"."""
    if claim.answer and value.answer is None:
        return True
    return is_same_value(claim, value) or (
        value.form == TEXT and bool(claim.value) and set(claim.value) <= set(value.value)
    )


def _contradicts(a: _Claim, b: _Claim) -> bool:
    """Return whether two pages' values cannot both be right."""
    x, y = a.statement, b.statement
    if x.answer is not None or y.answer is not None:
        return {x.answer, y.answer} == {True, False} or (
            False in (x.answer, y.answer) and any(q.unit and q.number for q in x.quantities + y.quantities)
        )
    if TEXT not in (x.form, y.form):
        return _have_other_amounts(x, y)
    # Words contradict only as the short values of rows of one name, since shops word one fact in many ways.
    if not (a.is_row and b.is_row and x.name == y.name and x.form == y.form and max(len(x.value), len(y.value)) <= 2):
        return False
    short, long = sorted((terms(a.value), terms(b.value)), key=lambda words: len("".join(words)))
    is_acronym = "".join(short) == "".join(word[0] for word in long)
    return not is_acronym and not any(word[:4] in "".join(long) for word in short) and bool(x.value and y.value)


def _have_other_amounts(a: Statement, b: Statement) -> bool:
    """Return whether two values give comparable amounts, and neither has the other's or a range around it."""
    if a.form == b.form == GRID:
        return not is_same_value(a, b) and len(a.quantities) <= 3 >= len(b.quantities)
    pairs = [(x, y) for x in a.quantities for y in b.quantities]
    if not any(x.dimension == y.dimension for x, y in pairs) or any(is_same_quantity(x, y) for x, y in pairs):
        return False
    return not (_spans(a.quantities, b.quantities) or _spans(b.quantities, a.quantities))


def _spans(bounds: Sequence[Quantity], others: Sequence[Quantity]) -> bool:
    return any(
        low.is_range_start and low.size <= other.size <= high.size for low, high in pairwise(bounds) for other in others
    )


def _is_variant(a: _Claim, b: _Claim) -> bool:
    """Return whether two values differ because the pages offer the product in other colours or with other storage."""
    is_storage = a.statement.form == b.statement.form == "storage" and a.is_titled and b.is_titled
    return is_storage or (
        len(words := terms(a.name)) <= 2 and not _COLOUR.isdisjoint(words) and a.statement.form == TEXT
    )
