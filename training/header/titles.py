"""Invented titles, with their subtitles, superscripts, footnote marks and translations, as marked text."""

import re
import textwrap
from collections.abc import Sequence
from random import Random

from training.header.languages import Language

_ISOTOPES = ("¹³C", "¹H", "¹⁸F", "⁹⁹ᵐTc", "¹⁴C", "³¹P", "¹³¹I", "⁶⁸Ga", "¹⁷⁷Lu", "¹⁵N", "²¹⁰Pb", "³He", "⁴⁰Ar", "¹¹¹In")
_AFTER_ISOTOPE = (" ", " ", "-", " NMR ", "-labelled ", "-PET ", " and ¹⁹F ")
_SUBTITLE_START = re.compile(r"(?:\s?:|(?<=\?)|(?<=[a-zß-ž]{4})\.| [–—-]) (?=\w+ \w)")
_SMALL_WORD = 3  # letters; title case leaves such words as they are


def write_title(title: str, language: Language, languages: Sequence[Language], random: Random) -> str:
    """Write the lines of a title in `language`. Its translation, if it gets one, is any title in another language."""
    width = random.randint(38, 90)
    if language.code == "en" and random.random() < 0.07:
        title = _add_isotope(title, random)
    text = _write_parts(title, language, width, random)
    if random.random() < 0.08:
        text += f"⟦marker {random.choice('**1†')}⟧"
    if random.random() > (0.17 if language.code == "en" else 0.4):
        return text + "\n"
    english, *others = languages
    others = [other for other in others if other is not language]
    first, second = random.choices(others, [other.share**0.5 for other in others], k=2)
    targets = [first if language is english or random.random() < 0.1 else english]
    targets += [second] * (random.random() < 0.12 and second is not targets[0])
    opening, closing = random.choice(
        ((" / ", ""), (" / ", ""), (" [", "]"), ("\n[", "]"), ("\n(", ")"), *[("\n", "")] * 9)
    )
    for target in targets:
        translation = _draw_as_long(title, target, random)
        taken = 0 if "\n" in opening else min(len(text.rpartition("\n")[2]), width - 12)
        lines = textwrap.fill(translation, width, initial_indent=" " * taken, break_on_hyphens=False).lstrip()
        text += f"{opening}⟦translation {lines}⟧{closing}"
    return text + "\n"


def recase(title: str, random: Random) -> str:
    """Return an English title as it is or, as often, in title case."""
    if random.random() < 0.5:
        return title
    return " ".join(word[0].upper() + word[1:] if len(word) > _SMALL_WORD else word for word in title.split())


def _add_isotope(title: str, random: Random) -> str:
    words = title.split()
    place = random.choice((0, 0, 0, random.randrange(len(words))))
    words[place] = random.choice(_ISOTOPES) + random.choice(_AFTER_ISOTOPE) + words[place]
    return " ".join(words)


def _write_parts(title: str, language: Language, width: int, random: Random) -> str:
    """Write a title, and often its subtitle from a new line, with or without the punctuation between them."""
    main, mark, subtitle = title, "", ""
    if (match := _SUBTITLE_START.search(title)) and random.random() < 0.7:
        main, mark, subtitle = title[: match.start()], match[0].rstrip(), title[match.end() :]
    elif len(title) < 70 and random.random() < 0.08:
        subtitle = min((language.write_title(random) for _ in range(3)), key=len)
    text = f"⟦title {textwrap.fill(main, width)}⟧"
    if subtitle:
        subtitle = textwrap.fill(subtitle[0].upper() + subtitle[1:], width + 10)
        text += f"{mark * (random.random() < 0.3)}\n⟦subtitle {subtitle}⟧"
    return text


def _measure(title: str) -> int:
    """Return a title's length, in which a Korean or Chinese character counts as the three letters that it is worth."""
    return len(title) + 2 * sum(character >= "\u3400" for character in title)


def _draw_as_long(title: str, language: Language, random: Random) -> str:
    candidates = [language.write_title(random) for _ in range(12)]
    drawn = min(candidates, key=lambda other: abs(_measure(other) - _measure(title)))
    return recase(drawn, random) if language.code == "en" else drawn
