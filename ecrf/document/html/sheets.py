"""Finding a page's style sheets, and matching those of their rules that affect the look.

The cascade is written by hand, here and in `styles`, because the parsing libraries stop short of computed styles:
tinycss2 parses, cssselect2 and selectolax match, and inheritance and shorthands are left to the caller. Parsing and
matching every rule also takes some 50 times as long as parsing the HTML. So sheets are only scanned for braces, and a
rule is parsed only if it concerns the look and the page has the classes and ids that it needs.
"""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import cssselect2
from lxml import etree

from ecrf.document.html.selectors import OVER_BUDGET_ERRORS, Budget, compile_selectors
from ecrf.document.html.styles import MENTIONS_LOOK, Declaration, Style, parse_style
from ecrf.errors import EcrfWarning
from ecrf.limits import MAX_SELECTOR_CHARACTERS, MAX_STYLE_BYTES

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_STRUCTURE = re.compile(r"""[{};]|\\.|"[^"\n]{0,500}+"|'[^'\n]{0,500}+'""")
_CLASS_OR_ID = re.compile(r"[.#][\w-]++")
_SELECTOR = re.compile(r"(?:\([^()]*+\)|\[[^\[\]]*+\]|[^,])++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
# Pseudo-elements, interactive states, escapes, and selectors whose cost grows with the number of siblings or
# descendants.
_SKIPPED_SELECTOR = re.compile(r"(?i)::|:(?:hover|focus|active|visited|before|after|has|nth-|\w++-of-type)|~(?!=)|\\")
_MAX_SHARED_END = 32  # rules whose selectors end alike; more than this are given scopes


class _Rule(NamedTuple):
    """One selector of a CSS rule, with the rule's declarations still unparsed."""

    selector: str
    names: frozenset[str]  # each ".class" and "#id" that a page must have for the selector to match
    body: str


def sheet_styles(root: etree._Element, folder: Path | None, source: str) -> dict[etree._Element, tuple[Style, Style]]:
    """Return the ordinary and the !important declarations, weakest first, of each element that a rule matches.

    Linked sheets are looked for in `folder`. If matching costs too much, this warns and returns no styles.
    """
    rules = [rule for css in _read_sheets(root, folder) for rule in _scan_rules(css)]
    try:
        return _match_rules(root, rules, Budget()) if rules else {}
    except OVER_BUDGET_ERRORS:
        message = f"{source}: its style sheets are too costly to match, so only tags and inline styles give its look"
        warnings.warn(message, EcrfWarning, stacklevel=1)
        return {}


def _match_rules(root: etree._Element, rules: list[_Rule], budget: Budget) -> dict[etree._Element, tuple[Style, Style]]:
    """Match the rules against each element, and order what matches by specificity and then by place in the sheets."""
    names = Counter("." + name for classes in root.xpath("//@class") for name in classes.split())
    names.update("#" + name for name in root.xpath("//@id"))
    matchers = _build_matchers([rule for rule in rules if names.keys() >= rule.names], names, budget)
    # A matcher is active in the elements that bear its scope's class or id, and in their descendants.
    active_by_element = {None: {"": matchers.pop("", cssselect2.Matcher())}}
    styles_by_element = {}
    for wrapper in budget.wrap_tree(root).iter_subtree():
        element = wrapper.etree_element
        active = active_by_element[element.getparent()]
        if matchers:
            element_names = (f"#{wrapper.id}", *("." + name for name in wrapper.classes))
            active = active | {name: matchers[name] for name in element_names if name in matchers}
            budget.spend(len(active) * len(element_names))
        active_by_element[element] = active
        if matches := sorted((match[0], *match[3]) for matcher in active.values() for match in matcher.match(wrapper)):
            budget.spend(sum(len(styles[0]) + len(styles[1]) for *_, styles in matches))
            ordinary, important = ([declaration for *_, styles in matches for declaration in styles[i]] for i in (0, 1))
            styles_by_element[element] = _drop_earlier_duplicates(ordinary), _drop_earlier_duplicates(important)
    return styles_by_element


def _drop_earlier_duplicates(declarations: list[Declaration]) -> Style:
    return tuple(dict.fromkeys(reversed(declarations)))[::-1]


def _build_matchers(rules: list[_Rule], names: Counter[str], budget: Budget) -> dict[str, cssselect2.Matcher]:
    """Compile the rules into one matcher for each scope, which is a ".class", an "#id", or "" for the whole page.

    cssselect2 indexes selectors by the id, class or tag at their end, which does not help where many end alike (".a p",
    ".b p"). Each of those is scoped to its rarest class or id, and tried only inside such an element. `names` counts
    the page's classes and ids.
    """
    ends = [rule.selector.replace(">", " ").strip().rpartition(" ")[2] for rule in rules]
    end_counts = Counter(ends)
    matchers: dict[str, cssselect2.Matcher] = defaultdict(cssselect2.Matcher)
    for order, (rule, end) in enumerate(zip(rules, ends, strict=True)):
        if any(styles := parse_style(rule.body)):
            is_scoped = end_counts[end] > _MAX_SHARED_END and "+" not in rule.selector
            scope = min(rule.names, key=names.__getitem__, default="") if is_scoped else ""
            for selector in compile_selectors(rule.selector):
                if selector.pseudo_element is None:
                    matchers[scope].add_selector(budget.meter_selector(selector), (order, styles))
    return matchers


def _read_sheets(root: etree._Element, folder: Path | None) -> Iterator[str]:
    """Yield the text of each embedded or linked sheet that applies on a screen, up to `MAX_STYLE_BYTES` in all."""
    bytes_left = MAX_STYLE_BYTES
    for element in root.iter("style", "link"):
        if not _is_for_screens(element.get("media", "")) or next(element.iterancestors("noscript"), None) is not None:
            continue
        css = element.text or ""
        if element.tag == "link":
            is_sheet = element.get("rel", "").lower().split() == ["stylesheet"]
            css = read_saved_sheet(folder, element.get("href", ""), bytes_left) if folder and is_sheet else ""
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
    css = _COMMENT.sub(" ", css)
    rules = []
    open_blocks: list[tuple[str, int, bool]] = []  # prelude, start of the body, whether the rules inside apply
    start = 0
    for token in _STRUCTURE.finditer(css):
        if token[0] == "{":
            prelude = css[start : token.start()].strip()
            is_group = prelude.lower().startswith(("@media", "@supports", "@layer")) and _is_for_screens(prelude)
            open_blocks.append((prelude, token.end(), is_group and (not open_blocks or open_blocks[-1][2])))
        elif token[0] == "}" and open_blocks:
            prelude, body_start, _ = open_blocks.pop()
            applies = not prelude.startswith("@") and (not open_blocks or open_blocks[-1][2])
            if applies and MENTIONS_LOOK.search(body := css[body_start : token.start()]):
                rules += [
                    _Rule(selector, frozenset(_CLASS_OR_ID.findall(_BRACKETED.sub("", selector))), body)
                    for selector in _SELECTOR.findall(prelude)
                    if len(selector) <= MAX_SELECTOR_CHARACTERS and not _SKIPPED_SELECTOR.search(selector)
                ]
        if len(token[0]) == 1:  # a brace or semicolon, and not a string or an escape
            start = token.end()
    return tuple(rules)
