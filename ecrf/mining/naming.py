"""Gives attributes their ids, and names that a reader can tell apart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ecrf.mining.candidates.words import terms
from ecrf.mining.profiles import Profile
from ecrf.mining.statements import ANSWER, GRID, NUMBER, TEXT, find_stems
from ecrf.text.units import find_quantities, find_unit, split_unit

_MAX_ID_WORDS = 6


class Register:
    """Hands out texts that differ from all those before, whatever their case."""

    def __init__(self, numbered: str) -> None:
        self._numbered = numbered  # the format of a text with a number
        self._counts: Counter[str] = Counter()

    def take(self, *choices: str) -> str:
        """Return the first choice that is free or, if none is, the first with a number."""
        text = next((choice for choice in choices if choice.casefold() not in self._counts), choices[0])
        free = text
        while free.casefold() in self._counts:
            self._counts[text.casefold()] += 1
            free = self._numbered.format(text, self._counts[text.casefold()])
        self._counts[free.casefold()] = 1
        return free


def make_id(name: str) -> str:
    """Return a name as words in lower case with underscores between them."""
    return "_".join(terms(name)[:_MAX_ID_WORDS]).replace('"', "in") or "feature"


def propose_names(profiles: Sequence[Profile]) -> list[str]:
    """Return names for the attribute that has these wordings, the best first."""
    rows = [profile for profile in profiles if profile.label]
    if not rows:
        return [_name_phrase(max(profiles, key=lambda profile: profile.products))]
    votes: Counter[str] = Counter()
    for profile in rows:
        votes[profile.label] += profile.products * (2 if profile.is_ambiguous else 5)
    ranked = sorted(rows, key=lambda profile: (-votes[profile.label], -profile.products))
    return [name for profile in ranked[:4] for name in _name_row(profile)]


def _name_row(profile: Profile) -> Iterator[str]:
    name = _capitalize(split_unit(profile.name)[0])
    has_section = not set(find_stems(profile.section)) <= set(find_stems(name))
    if not (profile.is_ambiguous and has_section):
        yield name
    if has_section:
        yield f"{name} ({profile.section})"
    elif profile.form not in (TEXT, ANSWER, NUMBER, GRID):
        yield f"{name} ({profile.form})"


def _name_phrase(profile: Profile) -> str:
    """Name a phrase by its words without its amount, or by what its unit measures if it has no others."""
    value, quantities = profile.values[0], find_quantities(profile.values[0])
    unit = quantities[0].unit if quantities else None
    if profile.name or not (unit or len(profile.values) > 1):
        return _capitalize(profile.name or value)
    words = [
        word for word in value.split() if not any(map(str.isdigit, word)) and not (unit and find_unit(word) == unit)
    ]
    text = " ".join(words).strip(" ,.:-–")
    return _capitalize(text if len(text) > 2 else f"{unit.dimension} ({unit.symbol})" if unit else value)


def _capitalize(name: str) -> str:
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name
