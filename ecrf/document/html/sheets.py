"""Finding a page's style sheets, and matching those of their rules that affect the look.

The cascade is written by hand, here and in `styles`, because the parsing libraries stop short of computed styles:
tinycss2 and cssselect2 parse, and inheritance and shorthands are left to the caller. Parsing and
matching every rule also takes some 50 times as long as parsing the HTML. So sheets are only scanned for braces, and a
rule is parsed only if it concerns the look and the page has the classes and ids that it needs.

These are ignored: `@import`, nested rules, `var()`, `calc()`, rules for print or narrow screens, states such as
`:hover`, escapes, `~`, `:has`, `:lang`, `:nth-*` and `:*-of-type`. A `rem` is always 12 points.
"""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ecrf.document.html._rules import find_rules
from ecrf.document.html._tree import Tree
from ecrf.document.html.matching import Matcher, UnsupportedError, parse_selectors
from ecrf.document.html.selectors import OVER_BUDGET_ERRORS, Budget
from ecrf.document.html.styles import Declaration, Style, mentions_look, parse_style
from ecrf.errors import EcrfWarning
from ecrf.limits import MAX_SELECTOR_CHARACTERS, MAX_STYLE_BYTES

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_CLASS_OR_ID = re.compile(r"[.#][\w-]++")
_SELECTOR = re.compile(r"(?:\([^()]*+\)|\[[^\[\]]*+\]|[^,])++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
# Pseudo-elements, interactive states, escapes, and selectors whose cost grows with the number of siblings or
# descendants.
_SKIPPED_SELECTOR = re.compile(r"(?i)::|:(?:hover|focus|active|visited|before|after|has|nth-|\w++-of-type)|~(?!=)|\\")


class _Rule(NamedTuple):
    """One selector of a CSS rule, with the rule's declarations still unparsed."""

    selector: str
    names: frozenset[str]  # each ".class" and "#id" that a page must have for the selector to match
    body: str


def sheet_styles(tree: Tree, folder: Path | None, source: str) -> dict[int, tuple[Style, Style]]:
    """Return the ordinary and the !important declarations, weakest first, of each element that a rule matches.

    Linked sheets are looked for in `folder`. If matching costs too much, this warns and returns no styles.
    """
    names = tree.by_name.keys()
    rules = [rule for css in _read_sheets(tree, folder) for rule in _scan_rules(css) if names >= rule.names]
    try:
        return _match_rules(tree, rules, Budget())
    except OVER_BUDGET_ERRORS:
        message = f"{source}: its style sheets are too costly to match, so only tags and inline styles give its look"
        warnings.warn(message, EcrfWarning, stacklevel=1)
        return {}


def _match_rules(tree: Tree, rules: list[_Rule], budget: Budget) -> dict[int, tuple[Style, Style]]:
    """Match the rules, and order each element's declarations by specificity and then by place in the sheets."""
    matcher, matched = Matcher(tree, budget), []
    for rule in rules:
        for selector in parse_selectors(rule.selector):
            with suppress(UnsupportedError):
                if (elements := matcher.match(selector.parsed_tree)) and any(styles := parse_style(rule.body)):
                    budget.spend(len(elements) * (len(styles[0]) + len(styles[1])))
                    matched.append((selector.specificity, styles, elements))
    matched.sort(key=itemgetter(0))
    ranks_by_element = defaultdict(list)
    for rank, (_, _, elements) in enumerate(matched):
        for element in elements:
            ranks_by_element[element].append(rank)

    @cache  # Most elements match the same rules as some other.
    def cascade(*ranks: int) -> tuple[Style, Style]:
        ordinary, important = ([each for rank in ranks for each in matched[rank][1][side]] for side in (0, 1))
        return _drop_earlier_duplicates(ordinary), _drop_earlier_duplicates(important)

    return {element: cascade(*ranks) for element, ranks in ranks_by_element.items()}


def _drop_earlier_duplicates(declarations: list[Declaration]) -> Style:
    return tuple(dict.fromkeys(reversed(declarations)))[::-1]


def _read_sheets(tree: Tree, folder: Path | None) -> Iterator[str]:
    """Yield the text of each embedded or linked sheet that applies on a screen, up to `MAX_STYLE_BYTES` in all."""
    bytes_left, skipped_until = MAX_STYLE_BYTES, 0
    for element in sorted(at for tag in ("style", "link", "noscript") for at in tree.by_name.get(tag, ())):
        attributes, css = tree.attributes[element], tree.texts[element]
        if tree.tags[element] == "noscript":
            skipped_until = max(skipped_until, tree.ends[element])
        if element < skipped_until or not _is_for_screens(attributes.get("media", "")):
            continue
        if tree.tags[element] == "link":
            is_sheet = attributes.get("rel", "").lower().split() == ["stylesheet"]
            css = read_saved_sheet(folder, attributes.get("href", ""), bytes_left) if folder and is_sheet else ""
        if len(css) <= bytes_left:
            bytes_left -= len(css)
            yield css


def read_saved_sheet(folder: Path, href: str, max_bytes: int) -> str:
    """Read a linked style sheet that was saved with its page.

    Returns "" unless `href` is relative and, with symbolic links resolved, leads to a regular file of at most
    `max_bytes` inside `folder`.
    """
    name = unquote(re.split("[?#]", href.strip())[0]).replace("\\", "/")
    if ":" in name or name.startswith("/") or os.path.normpath(name).startswith(".."):
        return ""
    try:
        path = (folder / name).resolve()
        if path.is_relative_to(folder) and path.is_file() and path.stat().st_size <= max_bytes:
            return path.read_text("utf-8-sig", "replace")
    except (OSError, ValueError, RuntimeError):
        pass  # A browser, too, shows the page without it.
    return ""


def _is_for_screens(media: str) -> bool:
    """Whether a media query holds on a wide screen with default settings."""
    return any(
        not re.search(r"print|speech|aural|handheld|max-(?:device-)?width|prefers-|portrait|\bnot\b", query)
        for query in media.lower().split(",")
    )


@lru_cache(maxsize=64)
def _scan_rules(css: str) -> tuple[_Rule, ...]:
    """Split a sheet into the rules that apply on a screen and mention the look, by scanning for its braces."""
    rules = []
    for prelude, body in find_rules(_COMMENT.sub(" ", css), _is_group_for_screens):
        if mentions_look(body):
            rules += [
                _Rule(selector, frozenset(_CLASS_OR_ID.findall(_BRACKETED.sub("", selector))), body)
                for selector in _SELECTOR.findall(prelude)
                if len(selector) <= MAX_SELECTOR_CHARACTERS and not _SKIPPED_SELECTOR.search(selector)
            ]
    return tuple(rules)


def _is_group_for_screens(prelude: str) -> bool:
    return prelude.lower().startswith(("@media", "@supports", "@layer")) and _is_for_screens(prelude)
