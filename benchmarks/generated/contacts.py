"""Invented postal addresses of the United States, and invented names of people and companies."""

import re
from random import Random

from benchmarks.generated.words import invent_words

# In a form, each letter stands for a draw from its list, W for an invented word, N for a number and Z for a ZIP code.
_ADDRESS_FORMS = (
    "N W T, C, S Z", "N D W T U N, W, S Z", "N W W T C S", "N D Nth T, W W S Z-N", "PO Box N, C, S Z", "N T W",
    "W T and W T, C", "RR N Box N W S Z", "N 1/2 W T D # N", "W Building, N W T, U N (rear), C Z", "N Highway N, W, S",
)  # fmt: skip
_ADDRESS_PARTS = {
    "T": ("St", "St.", "Street", "Ave", "Avenue", "Rd", "Blvd.", "Lane", "Dr", "Ct", "Pkwy", "Way"),
    "D": ("N", "S.", "East", "West", "NW", "SE"),
    "U": ("Apt", "Apt.", "Suite", "Unit", "Floor"),
    "C": ("Chicago", "New York", "San José", "Salt Lake City", "St. Paul", "Austin"),
    "S": ("IL", "NY", "CA", "Utah", "MN", "Texas", "New Mexico"),
}
_NAME_FORMS = (
    "G W", "G I W", "P G W", "W, G I", "G W X", 'G "G" W', "G and G W", "P & P G W-W", "I I van W, X", "W W B",
    "W & W B", "The W Bank of W", "G W d/b/a W B", "W Holdings N B", "W", "G O'W c/o W B",
)  # fmt: skip
_NAME_PARTS = {
    "G": ("Mary", "James", "Ann", "Bob", "José", "Wei", "Priya", "Zoë", "Omar", "Katherine", "Lee", "Jordan"),
    "I": ("A.", "J", "R.", "M"),
    "P": ("Mr.", "Mrs", "Dr.", "Ms.", "Rev", "Prof."),
    "X": ("Jr.", "III", "PhD", "M.D.", "Sr"),
    "B": ("Inc.", "LLC", "Corp", "Company", "Ltd.", "Partners LP"),
}


def invent_addresses(count: int) -> list[str]:
    return _fill_forms(_ADDRESS_FORMS, _ADDRESS_PARTS, count)


def invent_names(count: int) -> list[str]:
    return _fill_forms(_NAME_FORMS, _NAME_PARTS, count)


def _fill_forms(forms: tuple[str, ...], parts: dict[str, tuple[str, ...]], count: int) -> list[str]:
    random = Random(0)
    words = invent_words(count, random)

    def draw(match: re.Match[str]) -> str:
        if match[0] == "W":
            return random.choice(words).capitalize()
        if match[0] == "N":
            return str(random.randrange(1, 10 ** random.randint(1, 4)))
        return f"{random.randrange(100_000):05}" if match[0] == "Z" else random.choice(parts[match[0]])

    slot = re.compile(rf"\b[WNZ{''.join(parts)}](?=th\b|\b)")
    cases = [str, str, str, str.upper, str.lower]
    return [random.choice(cases)(slot.sub(draw, random.choice(forms))) for _ in range(count)]
