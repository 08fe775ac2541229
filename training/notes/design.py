"""The choices that make one invented paper look unlike another."""

from dataclasses import dataclass
from random import Random

_ROMAN = [
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_SYMBOLS = ["*", "†", "‡", "§", "¶"], ["*", "**", "***", "****"]


@dataclass(frozen=True, slots=True)
class Style:
    """How a paragraph is set. Lengths other than the size are in ems."""

    size: float
    leading: float
    first: float = 0  # the indent of the first line
    hang: float = 0  # of the others
    space: float = 0  # above it
    bold: bool = False


class Design:
    """A paper's format, type and way of printing notes, drawn at random. Lengths are in points."""

    def __init__(self, random: Random) -> None:
        choice, uniform = random.choice, random.uniform
        self.language = choice(["en", "en", "en", "fr", "de", "it", "es", "pt"])
        self.placement = choice(["foot"] * 11 + ["end"] * 7 + ["margin", "margin", "none", "none"])
        self.columns = 1 if self.placement == "margin" else choice([1, 1, 1, 1, 1, 2, 2, 2, 2, 3])
        self.width, self.height = choice([(595, 842), (612, 792), *[(440, 660)] * (self.columns == 1)])
        self.left, self.top = uniform(40, 80) + 90 * (self.placement == "margin"), uniform(60, 110)
        self.right = self.width - uniform(40, 110 if self.columns == 1 else 60)
        self.bottom = self.height - choice([uniform(50, 100), uniform(50, 100), uniform(100, 220)])
        self.pitch = uniform(0.42, 0.52)  # of a letter, in ems
        self.is_justified = random.random() < 0.6
        self.is_scanned = random.random() < 0.25
        self.noise = choice([0.02, 0.04, 0.07, 0.1]) * self.is_scanned  # the deviation of sizes
        self.size_digits = choice([0, 1]) if self.is_scanned else 1  # after the decimal point
        self.smudge_rate = choice([0.03, 0.1, 0.3, 0.6]) * self.is_scanned  # the share of marks that OCR misreads

        size = choice([9, 9.5, 10, 10, 10.5, 11, 12, 12])
        leading = choice([uniform(1.1, 1.35)] * 4 + [1.5, 1.75, 2.2])
        self.body = Style(size, leading, first=choice([0, 1, 1.5, 3]), space=choice([0, 0, 0.5, 1]))
        same_size = {"end": 0.45, "foot": 0.12}.get(self.placement, 0)
        small = size if random.random() < same_size else round(size * uniform(0.66, 0.93), 1)
        first, hang = choice([(0, 0), (0, 0), (1, 0), (2, 0), (0, 1), (0, 1.6), (0, 2.2), (0, 3.5)])
        is_list = self.placement == "end" and random.random() < 0.35  # typed as a numbered list, like any other
        if is_list:
            first, hang = choice([(0, 1.5), (1.2, 2.5), (1.6, 3.1), (1.5, 3)])
        note_leading = leading if small == size and random.random() < 0.5 else uniform(1.05, 1.3)
        spaces = [0, 0.7, 1.1, 3, 6] if self.placement == "margin" else [0, 0, 0, 0.2, 0.4, 0.7, 1.1]
        self.note = Style(small, note_leading, first, hang, uniform(0, 1) if is_list else choice(spaces))
        self.small = Style(choice([small, small, round(size * uniform(0.7, 0.95), 1)]), uniform(1.1, 1.3), space=0.8)
        self.heading = Style(
            size * choice([1, 1, 1.1, 1.2, 1.4]), 1.3, space=uniform(0.8, 2), bold=random.random() < 0.7
        )
        self.rule_space = uniform(0.6, 2.5) * size  # between the text and the footnotes

        raised_share = 0 if is_list else 0.25 if self.is_scanned else 0.4 if self.placement == "end" else 0.6
        self.is_raised = random.random() < raised_share
        self.pattern = choice(
            ["{}"] * 12 + ["{})", "({})"] if self.is_raised else ["{}"] * 5 + ["{}."] * 5 + ["{})", "({})", "[{}]"]
        )
        if is_list:
            self.pattern = choice(["{}."] * 5 + ["{})", "({})", "{}"])
        self.mark_gap = choice(
            [0, 0.3, 0.3, 0.6, 1] if self.is_raised or self.is_scanned else [0.3, 0.3, 0.5, 1]
        )  # in ems
        self.calls = choice(
            ["level", "level", "raised", "lost"] if self.is_scanned else ["raised"] * 9 + ["level", "lost"]
        )
        self.series = choice(
            [[]] * 17 + [_ROMAN[1:]] + (list(_SYMBOLS) if self.placement == "foot" else [_ROMAN[1:]] * 3)
        )
        self.restarts = self.placement == "foot" and (self.series in _SYMBOLS or random.random() < 0.15)  # on each page
        self.is_terse = random.random() < 0.2  # whether notes start in lower case, and lack their last full stop
        self.note_rate = choice(
            [0.01, 0.03, 0.08, 0.15, 0.3, 0.5] if self.placement != "end" else [0.02, 0.05, 0.1, 0.3]
        )

    def write_mark(self, number: int) -> str:
        """Write the mark of the note with this number, without brackets."""
        return self.series[(number - 1) % len(self.series)] if self.series else str(number)
