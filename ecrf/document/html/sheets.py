"""A page's style sheets: finding them inside its folder, and matching their rules about the look."""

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

from ecrf.document.html.selectors import OVER_BUDGET, Budget, compiled
from ecrf.document.html.styles import MENTIONS_LOOK, Declaration, Style, block_styles
from ecrf.errors import EcrfWarning
from ecrf.limits import MAX_SELECTOR_CHARACTERS, MAX_STYLE_BYTES

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_STRUCTURE = re.compile(r"""[{};]|\\.|"[^"\n]{0,500}+"|'[^'\n]{0,500}+'""")
_NAMES = re.compile(r"[.#][\w-]++")
_SELECTOR = re.compile(r"(?:\([^()]*+\)|\[[^\[\]]*+\]|[^,])++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
# States that a page at rest is not in, and selectors whose cost grows with the number of siblings or descendants.
_SKIPPED = re.compile(r"(?i)::|:(?:hover|focus|active|visited|before|after|has|nth-|\w++-of-type)|~(?!=)|\\")
_CROWD = 32


class _Rule(NamedTuple):
    selector: str
    names: frozenset[str]  # the ".class" and "#id" without which a page cannot match
    body: str


def sheet_styles(root: etree._Element, folder: Path | None, source: str) -> dict[etree._Element, tuple[Style, Style]]:
    """For each element that a rule matches, its ordinary and its !important declarations, the strongest last."""
    rules = [rule for css in _sheets(root, folder) for rule in _rules(css)]
    try:
        return _matched(root, rules, Budget()) if rules else {}
    except OVER_BUDGET:
        message = f"{source}: its style sheets are too costly to match, so only tags and inline styles give its look"
        warnings.warn(message, EcrfWarning, stacklevel=1)
        return {}


def _matched(root: etree._Element, rules: list[_Rule], budget: Budget) -> dict[etree._Element, tuple[Style, Style]]:
    names = Counter("." + name for classes in root.xpath("//@class") for name in classes.split())
    names.update("#" + name for name in root.xpath("//@id"))
    matchers = _matchers([rule for rule in rules if names.keys() >= rule.names], names, budget)
    in_force = {None: {"": matchers.pop("", cssselect2.Matcher())}}
    found = {}
    for wrapper in budget.wrapped(root).iter_subtree():
        element = wrapper.etree_element
        active = in_force[element.getparent()]
        if matchers:
            own = (f"#{wrapper.id}", *("." + name for name in wrapper.classes))
            active = active | {name: matchers[name] for name in own if name in matchers}
            budget.spend(len(active) * len(own))
        in_force[element] = active
        if matches := sorted((match[0], *match[3]) for matcher in active.values() for match in matcher.match(wrapper)):
            budget.spend(sum(len(styles[0]) + len(styles[1]) for *_, styles in matches))
            ordinary, important = ([item for *_, styles in matches for item in styles[i]] for i in (0, 1))
            found[element] = _last_of_each(ordinary), _last_of_each(important)
    return found


def _last_of_each(declarations: list[Declaration]) -> Style:
    return tuple(dict.fromkeys(reversed(declarations)))[::-1]


def _matchers(rules: list[_Rule], names: Counter[str], budget: Budget) -> dict[str, cssselect2.Matcher]:
    """A matcher indexes selectors by the id, class or tag at their end. Where many end alike (".a p", ".b p"), each is
    filed under its rarest name, and tried only inside an element of that name. The others are filed under ""."""
    ends = [rule.selector.replace(">", " ").strip().rpartition(" ")[2] for rule in rules]
    sharing = Counter(ends)
    matchers: dict[str, cssselect2.Matcher] = defaultdict(cssselect2.Matcher)
    for order, (rule, end) in enumerate(zip(rules, ends, strict=True)):
        if any(styles := block_styles(rule.body)):
            is_scoped = sharing[end] > _CROWD and "+" not in rule.selector
            scope = min(rule.names, key=names.__getitem__, default="") if is_scoped else ""
            for selector in compiled(rule.selector):
                if selector.pseudo_element is None:
                    matchers[scope].add_selector(budget.metered(selector), (order, styles))
    return matchers


def _sheets(root: etree._Element, folder: Path | None) -> Iterator[str]:
    room = MAX_STYLE_BYTES
    for element in root.iter("style", "link"):
        if not _is_for_screens(element.get("media", "")) or next(element.iterancestors("noscript"), None) is not None:
            continue
        css = element.text or ""
        if element.tag == "link":
            is_sheet = element.get("rel", "").lower().split() == ["stylesheet"]
            css = saved_sheet(folder, element.get("href", ""), room) if folder and is_sheet else ""
        if len(css) <= room:
            room -= len(css)
            yield css


def saved_sheet(folder: Path, href: str, room: int) -> str:
    """Empty unless `href` is relative and leads, links followed, to a regular file inside `folder`."""
    name = unquote(re.split("[?#]", href.strip())[0]).replace("\\", "/")
    if ":" in name or name.startswith("/") or os.path.normpath(name).startswith(".."):
        return ""
    try:
        path = (folder / name).resolve()
        if path.is_relative_to(folder) and path.is_file() and path.stat().st_size <= room:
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
def _rules(css: str) -> tuple[_Rule, ...]:
    """Only braces are scanned here: most rules match nothing on a page, and parsing them all is the main cost."""
    css = _COMMENT.sub(" ", css)
    rules = []
    blocks: list[tuple[str, int, bool]] = []  # the open ones: prelude, start of body, whether rules inside apply
    start = 0
    for mark in _STRUCTURE.finditer(css):
        if mark[0] == "{":
            prelude = css[start : mark.start()].strip()
            is_group = prelude.lower().startswith(("@media", "@supports", "@layer")) and _is_for_screens(prelude)
            blocks.append((prelude, mark.end(), is_group and (not blocks or blocks[-1][2])))
        elif mark[0] == "}" and blocks:
            prelude, body_start, _ = blocks.pop()
            applies = not prelude.startswith("@") and (not blocks or blocks[-1][2])
            if applies and MENTIONS_LOOK.search(body := css[body_start : mark.start()]):
                rules += [
                    _Rule(selector, frozenset(_NAMES.findall(_BRACKETED.sub("", selector))), body)
                    for selector in _SELECTOR.findall(prelude)
                    if len(selector) <= MAX_SELECTOR_CHARACTERS and not _SKIPPED.search(selector)
                ]
        if len(mark[0]) == 1:
            start = mark.end()
    return tuple(rules)
