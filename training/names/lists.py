"""Prints lists of people and organisations whose right reading is known, with the faults that real fields have."""

import re
import string
from random import Random
from typing import NamedTuple

from ecrf.text.names import Name
from training.names.sources import MAKINGS, GivenFamily, Sources, list_marking_words

# How a list prints its first person and the others: {g} given names, {i} initials, {b} bare initials, {f} family name,
# {F} that in capitals. Then its separators, and how common it is among lists that the fast patterns leave.
_CONVENTIONS = [
    ("{g} {f}", "{g} {f}", ", ", 30),
    ("{f}, {g}", "{g} {f}", ", ", 12),
    ("{f}, {g}", "{f}, {g}", "; ", 5),
    ("{f}, {g}", "{f}, {g}", ", ", 2),
    ("{f}, {g}", "{f}, {g}", " / ", 1),
    ("{F}, {g}", "{F}, {g}", "; ", 3),
    ("{F} {g}", "{F} {g}", ", ", 3),
    ("{g} {F}", "{g} {F}", ", ", 2),
    ("{i} {f}", "{i} {f}", ", ", 10),
    ("{f}, {i}", "{f}, {i}", ", ", 9),
    ("{f}, {i}", "{f}, {i}", "; ", 3),
    ("{F}, {i}", "{F}, {i}", "; ", 2),
    ("{f}, {i}", "{i} {f}", ", ", 5),
    ("{f} {b}", "{f} {b}", ", ", 11),
    ("{f} {i}", "{f} {i}", ", ", 3),
    ("{b} {f}", "{b} {f}", ", ", 1),
    ("{f} {g}", "{f} {g}", ", ", 1),
    ("{f}", "{f}", ", ", 2),
]
_LAST_SEPARATORS = [" and "] * 5 + [", and "] * 4 + [" & ", ", & ", " et ", " und ", " y ", " e "]
_SIGNALS = (
    "See|See|See|See also|see|But see|Compare|Cf.|cf.|E.g.|Also|Contra|Following|Quoted in|According to|As|From|And|"
    "Source|Voir|Voir aussi|Selon|Vgl.|vgl.|Siehe|So|Dazu|Véase|Ver|Según|Cfr.|Vedi|Si veda|Veja|Zie|Se|См."
)
_FIRM_PATTERNS = [
    "{brand} {trade}",
    "{brand} {trade}",
    "{brand} {legal}",
    "{brand}, {legal}",
    "{family} {trade}",
    "{brand} {trade} {legal}",
    "{word} {trade}, {legal}",
    "{acronym} {trade}",
    "{acronym}",
]
_SLOT = re.compile(r"\{(\w+)\}")


class Printed(NamedTuple):
    text: str
    names: list[Name]
    organisations: list[tuple[int, int]]  # where each starts and ends in the text
    is_damaged: bool = False  # it holds words that are no name's, so that some name is sure to be wrong


class Printer:
    """Draws people and organisations from the sources, and prints them."""

    def __init__(self, sources: Sources, seed: int) -> None:
        self.sources, self.random = sources, Random(seed)
        self._locales = sorted(sources.locales)
        self._locales += [code for code in self._locales if code[:2] in ("es", "fr", "de", "it", "pt")]
        self._locales += ["en_US", "en_GB"] * 12
        self._wordlike = [person for person in sources.people if person[1].lower() in sources.english]
        marking = list_marking_words()
        self._wordlike += [person for person in sources.people if not marking.isdisjoint(map(str.lower, person))] * 4
        self._spelt_out = [person for person in sources.inverted if "." not in person[0][:2]]

    def draw_person(self) -> GivenFamily:
        """Return a real person, or one made of a country's names."""
        random, sources = self.random, self.sources
        chance = random.random()
        if chance < 0.62:
            return random.choice(
                self._wordlike if chance < 0.06 else self._spelt_out if chance < 0.17 else sources.people
            )
        if chance < 0.66:
            return random.choice(sources.inverted)
        code = random.choice(self._locales)
        locale = sources.locales[code]
        given, family = random.choice(locale.given), random.choice(locale.family)
        chance = random.random()
        if chance < 0.18:
            given += " " + random.choice(locale.given)
        elif chance < (0.25 if code.startswith("en") else 0.183):
            given = f"{random.choice('ACEFHJJJLMRW')}. {random.choice(locale.given)}"
        elif chance < 0.33 and code.startswith(("en", "pt")):
            given += " " + random.choice(locale.family)
        if random.random() < (0.6 if code.startswith("es") else 0.07):
            link = random.choice(["de ", "da ", "e "]) if code[:2] in ("es", "pt") and random.random() < 0.12 else ""
            family += f" {link}{random.choice(locale.family)}"
        elif code.startswith("pt") and random.random() < 0.15:
            family += random.choice([" Neto", " Filho", " Júnior"])
        return given, family

    def draw_organisation(self) -> str:
        """Return a real organisation, or an invented one."""
        random = self.random
        if random.random() < 0.4:
            name = random.choice(self.sources.organisations)
        else:
            language = random.choice([*MAKINGS, "fr", "de", "es", "it", "pt-br"] + ["en"] * 14)
            patterns = (
                _FIRM_PATTERNS
                if random.random() < (0.3 if language == "en" else 0.08)
                else MAKINGS[language]["patterns"]
            )
            name = _SLOT.sub(lambda slot: self._fill(slot[1], language), random.choice(patterns))
            name = name[0].upper() + name[1:]
        chance = random.random()
        if chance < 0.08 and " " in name and "(" not in name:
            short = "".join(word[0] for word in name.split() if word[0].isupper())
            return random.choice([f"{name} ({short})", f"{name} [{short}]", f"{short} ({name})", f"{name} ({short})"])
        return name.upper() if chance > 0.95 else name

    def _fill(self, slot: str, language: str) -> str:
        random, sources, table = self.random, self.sources, MAKINGS[language]
        match slot:
            case "topics":
                *others, last = random.sample(table["topic"], random.choice([1, 1, 1, 2, 2, 3, 4]))
                comma = "," * (language == "en" and len(others) > 1 and random.random() < 0.5)
                return f"{', '.join(others)}{comma} {random.choice(table['and'])} {last}" if others else last
            case "place":
                return (
                    random.choice(sources.places[language]) if random.random() < 0.8 else self._fill("brand", language)
                )
            case "family":
                return random.choice(sources.people)[1]
            case "person":
                return " ".join(self.draw_person())
            case "brand":
                return (
                    (random.choice(sources.people)[1][:4] + random.choice(sources.words["it"])[-4:])
                    .title()
                    .replace(" ", "")
                )
            case "acronym":
                letters = random.choices(string.ascii_uppercase + "AEIOCS", k=random.choice([3, 3, 4, 4, 5, 6]))
                if random.random() < 0.2:
                    letters[random.randrange(len(letters))] = random.choice("2345")
                return "".join(letters[: 2 if random.random() < 0.05 else 9])
            case "number":
                return random.choice(["100", "1000", "2016", "2020", "4D", "6G", "21st"])
            case "word":
                words = sources.words.get(language, sources.words["es"])
                word = words[int(300 * 40 ** random.random())]
                return word.title() if language in ("en", "de") or random.random() < 0.6 else word
        return random.choice(table[slot])

    def print_list(self, organisations: float = 0.12, damage: float = 0.04) -> Printed:
        """Print a list. The arguments are the shares of lists that have organisations, and that are damaged."""
        random = self.random
        first, other, separator, _ = random.choices(_CONVENTIONS, [each[3] for each in _CONVENTIONS])[0]
        size = random.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6])
        kinds = [False] * size
        if random.random() < organisations:
            kinds = random.choices(
                [[True], [True] * 2, [True] * 3, [*kinds, True], [True, *kinds], [False, True, *kinds]],
                [62, 14, 4, 14, 4, 2],
            )[0]
        last_separator = random.choice(_LAST_SEPARATORS) if separator == ", " and random.random() < 0.7 else separator
        if any(kinds) and random.random() < 0.6:
            last_separator = random.choice(
                ["; ", " & ", ", & ", "/" if all(kinds) else ", on behalf of the " if kinds[-1] else "; "]
            )
        is_damaged = not any(kinds) and random.random() < damage
        fault = (
            random.choice(["signal", "signal", "before", "after", "after", "run-on", "run-on"]) if is_damaged else ""
        )
        text, names, extents = self._draw_stray(fault) + " " if fault in ("signal", "before") else "", [], []
        are_acronyms = all(kinds) and random.random() < 0.2
        if are_acronyms and random.random() < 0.4:
            separator = last_separator = "/"
        for i, is_organisation in enumerate(kinds):
            if i:
                text += " " if fault == "run-on" else last_separator if i == len(kinds) - 1 else separator
            if is_organisation:
                printed = self._fill("acronym", "en") if are_acronyms else self.draw_organisation()
                names.append({"literal": printed})
                extents.append((len(text) - 4 * text.endswith(" the "), len(text) + len(printed)))
            else:
                printed, name = self._print_person(other if i else first)
                names.append(name)
            text += printed
        if fault == "after":
            text += random.choice([" ", " ", ". ", ", "]) + self._draw_stray(fault)
        return Printed(text, names, extents, is_damaged)

    def _print_person(self, pattern: str) -> tuple[str, Name]:
        given, family = self.draw_person()
        if self.random.random() < 0.1:
            given = given.replace(".", "")
        letters = [word[0] for word in given.split()]
        if self.random.random() < 0.06:  # Brazilians and the Dutch have many
            letters += self.random.choices("AABCDEFGHJLMMPRS", k=self.random.choice([1, 1, 2]))
        forms = {"g": given, "i": self.random.choice([". ", "."]).join(letters) + ".", "b": "".join(letters)}
        name = {"family": family} | ({"given": forms[key[1]]} if (key := re.search(r"\{([gib])", pattern)) else {})
        suffix = self.random.choice([" Jr.", ", Jr.", " Jr", " III"]) if self.random.random() < 0.01 else ""
        return pattern.format(f=family, F=family.upper(), **forms) + suffix, name

    def _draw_stray(self, fault: str) -> str:
        """Return a signal, or the words of a title that a wrong span would take in."""
        if fault == "signal":
            return self.random.choice(_SIGNALS.split("|"))
        words = self.random.choice(self.sources.titles).split() or ["On"]
        count = self.random.choice([1, 1, 1, 2, 3])
        return " ".join(words[:count] if fault == "after" else words[-count:]).strip(",.")
