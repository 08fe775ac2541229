"""Random styles for the roles of a first page, such as title, author and body."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from ecrf.datatypes import Look


@dataclass(frozen=True)
class Style:
    """How the lines of one role are set."""

    look: Look
    centred: bool = False
    above: float = 1.0  # the extra space before a paragraph, in font sizes
    left: float = 60.0
    font: str = "text"


def draw_styles(random: Random) -> dict[str, Style]:
    """Draw the styles of a printed paper."""
    body, centred, left = (
        random.choice((9, 9.5, 10, 10, 11, 12)),
        random.random() < 0.5,
        random.choice((50, 72, 72, 190)),
    )

    def style(sizes: Sequence[float], bold: float, italic: float, centred: bool, above: Sequence[float]) -> Style:
        colour = 0x204080 * (random.random() < bold / 4)
        look = Look(round(body * random.choice(sizes), 1), random.random() < bold, random.random() < italic, colour)
        return Style(look, centred, random.choice(above), left, random.choice(("text", "text", "display")))

    title = style((1.15, 1.3, 1.4, 1.5, 1.7, 2, 2.4), 0.65, 0.04, centred, (1, 2, 3))

    return {
        "title": title,
        "author": style((0.95, 1, 1, 1.1, 1.2), 0.4, 0.08, centred, (0.8, 1.2, 2, 3)),
        "affiliation": style((0.75, 0.8, 0.9, 1, 1), 0.02, 0.4, centred, (0, 0, 0.4, 1, 1.5)),
        "heading": style((1, 1.1, 1.2), 0.85, 0.05, centred and random.random() < 0.6, (1, 2)),
        "abstract": style((0.9, 0.9, 1, 1), 0.15, 0.1, False, (0.5, 1, 2)),
        "keywords": style((0.85, 0.9, 1), 0.1, 0.2, False, (0, 0.6, 1)),
        "body": Style(Look(body), False, random.choice((0.5, 1, 2)), left),
        "foot": style((0.75, 0.8, 0.9), 0, 0.1, False, (0, 0, 0.6)),
    }


def add_title_styles(styles: dict[str, Style], random: Random) -> dict[str, Style]:
    """Return the styles with those of a subtitle and a translation, which vary that of the title."""
    title, body = styles["title"], styles["body"].look.size

    def follow_title(sizes: Sequence[float], italic: float) -> Style:
        size = max(round(title.look.size * random.choice(sizes), 1), body)
        look = title.look._replace(
            size=size, bold=title.look.bold and random.random() < 0.5, italic=random.random() < italic
        )
        return replace(title, look=look, above=random.choice((0, 0.3, 0.6, 1)))

    return styles | {
        "subtitle": follow_title((0.55, 0.65, 0.75, 0.85, 1), 0.2),
        "translation": follow_title((0.65, 0.75, 0.85, 1, 1), 0.45),
    }


def draw_manuscript_styles(random: Random) -> dict[str, Style]:
    """Draw the styles of a word processor's document, in which most text has one size."""
    body = Look(random.choice((11, 12, 12)))
    spaces = random.choice(((0, 0, 1), (0.7,), (0.7, 0.7, 2)))
    size = random.choice((body.size, body.size, 14, 14, 16, 18, 26, 28))
    title = Look(size, random.random() < (0.85 if size < 15 else 0.4), heading=random.choice((0, 0, 1)))
    looks = {
        "title": title,
        "subtitle": Look(
            max(round(0.7 * size), body.size), title.bold and random.random() < 0.5, random.random() < 0.2
        ),
        "translation": title._replace(italic=random.random() < 0.4, size=random.choice((size, body.size))),
        "author": body._replace(bold=random.random() < 0.2),
        "affiliation": Look(random.choice((body.size, body.size, 10)), italic=random.random() < 0.25),
        "heading": Look(random.choice((body.size, body.size, 14, 16)), True, heading=random.choice((0, 1))),
    }
    return {
        role: Style(looks.get(role, body), style.centred, random.choice(spaces), 72)
        for role, style in add_title_styles(draw_styles(random), random).items()
    }
