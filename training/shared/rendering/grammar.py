r"""A small language of random text, in which the vocabularies, the works and the house styles are written.

    [name : parent parent]   a section; it takes the rules it lacks from its parents, earlier ones first
    rule = a | 3*b           alternatives, b three times as likely; an indented line adds more
    $rule                    a rule. $RULE keeps one alternative throughout a style, and $Rule one text in a reference
    ^value                   a value of the work that is being printed. A fact such as ^is_article prints nothing
    <a|b>                    alternatives in place; unlike a rule's own, they keep the spaces at their ends
    {30%a}                   a, three times in ten; {a} is always a
    #1-99#                   a whole number, both ends included
    @name<a|b>               a span with that label, or the text passed through the filter of that name
    ~                        a space
    \x                       the character x itself

Text that needs a value which the work lacks, or an empty pool, gives way to another alternative. In braces it is left
out. A line that starts with "# " is a comment.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from training.shared.rendering.filters import FILTERS

LABELS = frozenset(
    {"author", "title", "container", "date", "volume", "issue", "pages", "editor", "publisher", "location", "series"}
    | {"institution", "genre", "identifier", "url", "note", "edition", "translator", "citation-number", "other"}
)
# Expansion is plain concatenation, so a span travels inside its text as OPEN label BODY text CLOSE.
OPEN, BODY, CLOSE = "\x01", "\x02", "\x03"
_SPACE = "\x00"  # "~" until the ends of its alternative have been stripped
_MARKS = re.compile(f"{OPEN}[a-z-]+{BODY}|{CLOSE}")
_TOKEN = re.compile(r"\\.|\$[A-Za-z_]+|\^[a-z_]+|@[a-z_-]+<|\{\d+%|#\d+-\d+#|\d+\*|[^\\$^@{}#<>|\d]+|\d+|.")

Node = Callable[["Expansion"], str]
Rules = Mapping[str, Node]


class MissingValueError(Exception):
    """A rule needs a value that the work lacks."""


@dataclass(slots=True)
class Expansion:
    """The state of expanding one reference: its rules, the work's values, and the choices that must hold."""

    rules: Rules
    random: Random
    values: dict[str, str] = field(default_factory=dict)
    habits: dict[str, Node] = field(default_factory=dict)  # shared by the references of one style
    kept: dict[str, str] = field(default_factory=dict)

    def expand(self, name: str) -> str:
        return self.rules[name](self)


def raise_missing(_: Expansion) -> str:
    """Stand for a rule that has nothing to give."""
    raise MissingValueError


def read_sections(paths: Iterable[Path]) -> dict[str, dict[str, Node]]:
    """Read the rules of each section in these files, inherited ones included."""
    parents: dict[str, list[str]] = {}
    own_rules: dict[str, dict[str, Node]] = {}
    for path in paths:
        text = re.sub(r"\n +", "|", re.sub(r"(?m)^# .*\n", "", path.read_text(encoding="utf-8")))
        for line in filter(None, text.split("\n")):
            if line.startswith("["):
                section, *parents[section] = line.strip("[]").replace(":", " ").split()
                own_rules[section] = {}
            else:
                name, _, body = line.partition(" =")
                own_rules[section][name] = compile_rule(name, body)

    def lineage(section: str) -> list[str]:
        return [section, *(ancestor for parent in parents[section] for ancestor in lineage(parent))]

    return {name: {k: v for part in reversed(lineage(name)) for k, v in own_rules[part].items()} for name in own_rules}


def compile_rule(name: str, body: str) -> Node:
    """Compile `name = body` into a function that expands it."""
    try:
        options = _parse_alternatives(iter(_TOKEN.findall(body)), closer="")
    except ValueError as error:
        raise ValueError(f"rule {name!r}: {error}") from None
    if name.islower():
        return _choice(options)

    choose = _choice(options)

    def follow_habit(state: Expansion) -> str:
        if name not in state.habits:
            state.habits[name] = state.random.choice(options)
        return state.habits[name](state)

    def keep_text(state: Expansion) -> str:
        if name not in state.kept:
            state.kept[name] = choose(state)
        return state.kept[name]

    return follow_habit if name.isupper() else keep_text


def _parse_alternatives(tokens: Iterator[str], *, closer: str) -> list[Node]:
    """Parse up to `closer` ("" is the end of the rule). Each alternative is repeated as often as its weight."""
    options: list[Node] = []
    parts: list[str | Node] = [""]  # literals at both ends and between any two nodes
    weight = 1
    while True:
        token = next(tokens, "")
        if token in ("|", closer):
            if not closer:
                parts[0] = str(parts[0]).lstrip(" ")
                parts[-1] = str(parts[-1]).rstrip(" ")
            options += [_sequence(parts)] * weight
            if token == closer:
                return options
            parts, weight = [""], 1
        elif token in ("", ">", "}", "$", "^", "@", "#"):
            raise ValueError(f"unexpected {token or 'end'!r}")
        elif token.endswith("*") and token[:-1].isdigit():
            weight = int(token[:-1])
        elif token[0] in "$^@{#<":
            parts += [_parse_construct(token, tokens), ""]
        else:
            parts[-1] = str(parts[-1]) + (token[1:] if token[0] == "\\" else token.replace("~", _SPACE))


def _parse_construct(token: str, tokens: Iterator[str]) -> Node:
    """Parse the rule reference, value, number, choice, optional part, span or filter that `token` opens."""
    name = token[1:]
    if token[0] == "$":
        return lambda state: state.rules[name](state)
    if token[0] == "^":
        return lambda state: state.values[name] if name in state.values else raise_missing(state)
    if token[0] == "#":
        low, high = map(int, token.strip("#").split("-"))
        return lambda state: str(low + int(state.random.random() * (high - low + 1)))
    inner = _choice(_parse_alternatives(tokens, closer="}" if token[0] == "{" else ">"))
    name = name[:-1]
    if token[0] == "<":
        return inner
    if token[0] == "{":
        return _optional(inner, int(name or 100) / 100)
    if name in LABELS:  # of nested spans the outer one holds, which is how a cue word joins its field
        return lambda state: f"{OPEN}{name}{BODY}{_MARKS.sub('', inner(state))}{CLOSE}"
    if name not in FILTERS:
        raise ValueError(f"{name!r} is neither a label nor a filter")
    convert = FILTERS[name]
    return lambda state: convert(inner(state))


def _sequence(parts: list[str | Node]) -> Node:
    nodes = [_constant(p.replace(_SPACE, " ")) if isinstance(p, str) else p for p in parts if p]
    return nodes[0] if len(nodes) == 1 else lambda state: "".join([node(state) for node in nodes])


def _choice(options: list[Node]) -> Node:
    def choose(state: Expansion) -> str:
        remaining = options
        while remaining:
            option = remaining[int(state.random.random() * len(remaining))]
            try:
                return option(state)
            except MissingValueError:
                remaining = [other for other in remaining if other is not option]
        raise MissingValueError

    return options[0] if len(options) == 1 else choose


def _optional(inner: Node, share: float) -> Node:
    def expand(state: Expansion) -> str:
        try:
            return inner(state) if state.random.random() < share else ""
        except MissingValueError:
            return ""

    return expand


def _constant(text: str) -> Node:
    return lambda _: text
