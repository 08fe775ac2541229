"""References as the splitter learns them, and the other forms in which their works may be cited."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from ecrf import Example, Span
from training.shared.prose import guess_language
from training.shared.rendering.grammar import Expansion, Node, Rules, read_sections
from training.shared.sources import Row

Piece = tuple[str, str]  # some text, and its role: names, title, editors, source, short, addendum or, for prose, ""

_ROLES = {"author": "names", "title": "title", "editor": "editors", "translator": "editors"}
_UNTAGGED_NUMBER = re.compile(r"\W?\d{1,3}[]). ]")
_NAME = re.compile(r"[^\W\d]{3,}")
_GIVEN_NAME = re.compile(r"(?<=, )[A-Z][a-zà-ÿ]{2,}\b|^[A-Z][a-zà-ÿ]{2,}(?= [A-Z][a-z])")
_FIELDS = ("author", "title", "container", "publisher", "location")


@dataclass(frozen=True, slots=True)
class Citation:
    """One work's citation, without any number."""

    pieces: tuple[Piece, ...]
    language: str = "en"

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def without_stop(self) -> "Citation":
        """Drop the closing punctuation, as a writer does before going on. That of an abbreviation stays."""
        *rest, (text, role) = self.pieces
        if not re.search(r"(?i)\b(?:ibid|ibíd|id|cit|ebd|ff?|ss|sq|o)\.$", text):
            text = text.rstrip(" .,;。．") or text
        return Citation((*rest, (text, role)), self.language)


def row_to_example(row: Row) -> Example:
    """Convert a row of a labelled corpus."""
    return Example(row["text"], tuple(Span(label, start, end) for start, end, label in row["spans"]))


def read_citation(example: Example) -> Citation | None:
    """Return a labelled reference as a citation, or None if it seems to hold a stray number or a second work."""
    spans = [span for span in example.spans if span.label != "citation-number"]
    labels = [span.label for span in spans]
    if not spans or (labels.count("author") > 1 and labels.count("date") > 1):
        return None
    text = example.text
    start = spans[0].start
    while start and text[start - 1] in "\"'“‘«„":
        start -= 1
    if len(spans) == len(example.spans) and not _NAME.search(text[:start]):
        start = 0
    if _UNTAGGED_NUMBER.match(text, start):
        return None
    ends = [*(span.start for span in spans[1:]), len(text.rstrip())]
    roles = [_ROLES.get(label, "source") for label in labels]
    if roles[0] == "editors":
        roles[0] = "names"
    pieces = tuple((text[a:b], role) for a, b, role in zip([start, *ends], ends, roles, strict=False) if a < b)
    return Citation(pieces, guess_language(text)) if pieces else None


class Forms:
    """A seeded generator of citations in the patterns of forms.txt, filled with the values of real references."""

    def __init__(self, examples: Iterable[Example], random: Random) -> None:
        self._random = random
        self._values: dict[str, list[str]] = {name: [] for name in (*_FIELDS, "surname", "given", "source")}
        for example in examples:
            self._collect_values(example)
        nodes = self._make_value_rules()
        nodes |= {f"other_{name}": node for name, node in nodes.items()}
        nodes |= {
            f"{case.__name__}_{name}": _convert(node, case)
            for name, node in nodes.items()
            for case in (str.upper, str.lower)
        }
        self._rules = {language: nodes | dict(rules) for language, rules in _read_forms().items()}

    def draw(self, form: str, language: str) -> Citation:
        """Draw a citation in a form that forms.txt names, such as "note", "short" or "law"."""
        parts = self.write(form, language).split("¦")
        roles = ("names", "title", "source") if len(parts) > 1 else ("source" if form == "address" else "short",)
        return Citation(tuple((text, role) for text, role in zip(parts, roles, strict=True) if text), language)

    def extend(self, citation: Citation, form: str) -> Citation:
        """Add a "locator" or an "addendum" to a citation."""
        text = self.write(form, citation.language)
        text += "".join(close for opening, close in ("()", "[]") if text.count(opening) > text.count(close))
        role = "addendum" if form == "addendum" else "source"
        return Citation((*citation.without_stop().pieces, (text, role)), citation.language)

    def write(self, rule: str, language: str) -> str:
        """Expand one rule of forms.txt."""
        return re.sub(r"\.(¦*)\.", r".\1", Expansion(self._rules[language], self._random).expand(rule))

    def _collect_values(self, example: Example) -> None:
        for label, start, end, _ in example.spans:
            value = example.text[start:end].strip(' ,;:"“”«»').removeprefix("In ").replace("¦", "")
            if label in _FIELDS and 2 < len(value) < (70 if label == "author" else 130):
                self._values[label].append(value if label in ("author", "container") else value.rstrip(". ") or value)
                if label == "author":
                    self._values["surname"] += map(str.title, _NAME.findall(re.split(",| and ", value)[0])[-1:])
                    self._values["given"] += _GIVEN_NAME.findall(value)[:1]
                elif label == "title" and (source := example.text[end:].strip(' .,;:"“”«»').replace("¦", "")):
                    self._values["source"].append(source)

    def _make_value_rules(self) -> dict[str, Node]:
        random = self._random
        draw = {name: _choose_from(values or ["Anon"], random) for name, values in self._values.items()}

        def shorten_title() -> str:
            words = re.split(r"[:.,;?(]", draw["title"]())[0].split()[: random.randint(1, 4)]
            while len(words) > 1 and len(words[-1]) < 4:
                words.pop()
            return " ".join(words) or "Works"

        makers: dict[str, Callable[[], str]] = draw | {
            "names": draw["author"],
            "place": draw["location"],
            "short_title": shorten_title,
            "titled": lambda: " ".join(w.capitalize() if len(w) > 3 else w for w in shorten_title().split()),
            "initials": lambda: random.choice(["", " "]).join(
                f"{draw['given']()[0]}." for _ in range(random.choice([1, 1, 2]))
            ),
            "year": lambda: str(random.randint(random.choice([1700, 1900, 1960, 1990]), 2025)),
            "stem": lambda: draw["surname"]()[: random.randint(2, 3)],
            "site": lambda: re.sub("[^a-z]", "", draw["surname"]().lower()) or "site",
        }
        return {name: _as_rule(make) for name, make in makers.items()}


def _choose_from(values: Sequence[str], random: Random) -> Callable[[], str]:
    return lambda: random.choice(values)


def _as_rule(make: Callable[[], str]) -> Node:
    return lambda _: make()


def _convert(rule: Node, case: Callable[[str], str]) -> Node:
    return lambda state: case(rule(state))


@cache
def _read_forms() -> dict[str, Rules]:
    return dict(read_sections(map(Path(__file__).with_name, ("forms.txt", "remarks.txt"))))
