"""Values for each matcher of users' kinds, with the ways in which copies spoil them and near misses vary them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from training.homepage.facts import GIVEN, SUBJECTS, TOWNS

_COLOURS = ("Red", "Blue", "Dark green", "Black", "White", "Light grey", "Silver", "Oak", "Stainless steel")
# Each unit's spellings, and then another unit with which it could be confused.
_UNITS = (("{} l", "{} L", "{} litres", "{} ml"), ("${}", "{} USD", "${}.00", "{} €"), ("{} cm", "{}cm", "{}", "{} in"))
_SEQUELS = (" II", ": Part 2", " Revisited", " (2nd edition)", " 3", ", Volume B", ": Erratum")
_FOREIGN_TITLES = ("Ein Verfahren zur Berechnung kürzester Wege", "Une méthode pour la reconnaissance des écritures")


class ValueType(NamedTuple):
    """A sort of value, such as a brand."""

    matcher: str | Callable[[str, str], bool]
    draw: Callable[[], str]
    spoil: Callable[[str], str]  # prints the same value differently
    vary: Callable[[str], str]  # gives a different value that is like it


def mistype(text: str, random: Random) -> str:
    """Replace, add, drop or swap a letter inside a word of five or more, if there is one."""
    words = text.split()
    if places := [place for place, word in enumerate(words) if len(word) > 4 and word.isalpha()]:
        word = words[place := random.choice(places)]
        i, letter = random.randrange(1, len(word) - 1), random.choice(ascii_lowercase)
        piece, width = random.choice(((letter, 1), (word[i], 0), ("", 1), (word[i + 1] + word[i], 2)))
        words[place] = word[:i] + piece + word[i + width :]
    return " ".join(words)


def abbreviate_name(name: str) -> str:
    """Print the given names as initials."""
    *given, family = name.split()
    return " ".join([*(f"{word[0]}." if word[0].isupper() else word for word in given), family])


@dataclass
class ValueMaker:
    """Makes values from real titles, names, brands and product names, and invents the rest."""

    random: Random
    titles: Sequence[str]
    names: Sequence[str]
    brands: Sequence[str]
    products: Sequence[str]

    def __post_init__(self) -> None:
        self._words = [word for title in self.titles for word in title.lower().split() if word.isalpha()]
        self._alike = defaultdict(list)  # words by their ends
        for word in sorted(set(self._words)):
            if len(word) > 3:
                self._alike[word[1:]].append(word)

    def list_types(self) -> list[ValueType]:
        """Return the sorts of value, the commoner ones several times."""
        random = self.random

        def make_type(matcher: str, pool: Sequence[str], *changes: Callable[[str], str]) -> ValueType:
            return ValueType(matcher, lambda: random.choice(pool), *changes)

        pools = (self.brands, self.products, self.products, TOWNS, SUBJECTS, _COLOURS)
        texts = [make_type("text", pool, self._spoil_text, self._vary_text) for pool in pools]
        subtitled = [title for title in self.titles if ": " in title]
        numbered = [f"{title} {random.randint(1990, 2025)}" for title in self.titles]
        pools = (self.titles, subtitled, numbered, self.products, SUBJECTS)
        titles = [make_type("title", pool, self._spoil_title, self._vary_title) for pool in pools]
        titles.append(make_type("title", ("Editorial", "Preface", "Introduction"), str.upper, self._vary_title))
        years = [str(year) for year in range(1950, 2026)]
        return [
            *texts,
            *titles,
            *[make_type("name", self.names, self._spoil_name, self._vary_name)] * 2,
            *[ValueType("identifier", self._draw_code, self._spoil_code, self._vary_code)] * 2,
            *[ValueType("number", self._draw_amount, self._spoil_amount, self._vary_amount)] * 3,
            make_type("year", years, "May {}".format, lambda year: str(int(year) + random.choice((-2, -1, 1)))),
            ValueType(lambda a, b: a[:4].lower() == b[:4].lower(), texts[0].draw, str.upper, lambda _: texts[0].draw()),
        ]

    def _pick(self, weights: Mapping[str, float]) -> str:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _spoil_text(self, text: str) -> str:
        typo = mistype(text, self.random)
        forms = {text.upper(): 4, typo: 8, f"{text}s": 2, text.replace(" ", "-"): 1, f"{text} Inc": 0.1}
        return self._pick(forms | {mistype(typo, self.random) + ".": 1})

    def _vary_text(self, text: str) -> str:
        words, word = text.split(), self.random.choice(self._words)
        place = self.random.randrange(len(words))

        def put(new: str, start: int, end: int) -> str:
            return " ".join([*words[:start], new, *words[end:]])

        forms = {put(word, place, place + 1): 4, put(word, place, place): 2, f"{text} {word}": 3}
        forms[f"{text} {self.random.randint(2, 9)}"] = 1
        lowered = enumerate(map(str.lower, words))
        if alike := [put(new, i, i + 1) for i, old in lowered for new in self._alike.get(old[1:], ()) if new != old]:
            forms[self.random.choice(alike)] = 8
        return self._pick(forms)

    def _spoil_title(self, title: str) -> str:
        words = title.split()
        forms = {self._spoil_text(title): 10, f"The {title}": 1, f"{title} (paperback)": 1}
        forms[mistype(title, self.random)] = 5
        forms[f"{title}: Essays for {self.random.choice(self.names)}"] = 2
        if ": " in title:
            forms[title.partition(": ")[0]] = 12
        else:
            forms[f"{title}: {' '.join(self.random.choice(self.titles).split()[: self.random.randint(2, 9)])}"] = 6
        if len(words) > 7:
            forms |= {" ".join(words[:-2]) + "...": 1, title.replace(" the ", " "): 1}
        return self._pick(forms)

    def _vary_title(self, title: str) -> str:
        words, other = title.split(), self.random.choice(self.titles)
        number, small = self.random.randint(2, 8), self.random.sample(("for", "with", "from", "in", "by"), 2)
        forms = {self._vary_text(title): 12, title + self.random.choice(_SEQUELS): 3, f"Reply to: {title}": 1}
        forms |= {" ".join([words[0], "not", *words[1:]]): 4, self.random.choice(_FOREIGN_TITLES): 0.3}
        forms |= {" ".join(words[:3] + other.split()[-3:]): 2, " ".join([*other.split()[:3], *words]): 1}
        changed = (
            "".join(str(number) if letter.isdecimal() else letter for letter in title),
            title.replace(f" {small[0]} ", f" {small[1]} "),
            " ".join([words[-1], *words[1:-1], words[0]]) if len(words) > 2 else title,
        )
        return self._pick(forms | {each: 3 for each in changed if each != title})

    def _spoil_name(self, name: str) -> str:
        given, _, family = name.rpartition(" ")
        return self._pick({abbreviate_name(name): 10, f"{family}, {given}": 4, mistype(name, self.random): 0.1})

    def _vary_name(self, name: str) -> str:
        given, _, family = name.rpartition(" ")
        alike = self.random.choice([each for each in GIVEN if each[0] == name[0]] or GIVEN)
        forms = {f"{self.random.choice(GIVEN)} {family}": 1, f"{alike} {family}": 4, f"{given} Oake": 1}
        return self._pick(forms)

    def _draw_code(self) -> str:
        issuer = self._pick({"": 8, f"10.{self.random.randint(1000, 1003)}/": 1})
        return f"{issuer}{self.random.choice(ascii_uppercase)}-{self.random.randrange(10_000, 99_999)}"

    def _spoil_code(self, code: str) -> str:
        return self._pick({code.lower(): 10, code.replace("-", ""): 2})

    def _vary_code(self, code: str) -> str:
        return self._pick({code[:-3] + str(self.random.randint(100, 999)): 10, f"{code}B": 1})

    def _draw_amount(self) -> str:
        return self.random.choice(_UNITS)[0].format(self.random.randint(1, 60))

    def _reprint_amount(self, amount: str, forms: slice) -> str:
        number = "".join(filter(str.isdecimal, amount))
        unit = next(unit for unit in _UNITS if unit[0].format(number) == amount)
        return self.random.choice(unit[forms]).format(number)

    def _spoil_amount(self, amount: str) -> str:
        return self._reprint_amount(amount, slice(1, 3))

    def _vary_amount(self, amount: str) -> str:
        return self._reprint_amount(amount, slice(3, 4))
