"""A page's style sheets: finding them inside its folder, and matching their rules about the look."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import cssselect2
from cssselect2.compiler import CompiledSelector
from lxml import etree

from ecrf.document.html.styles import MENTIONS_LOOK, Style, declarations
from ecrf.limits import MAX_STYLE_BYTES

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_STRUCTURE = re.compile(r"""[{};]|\\.|"[^"\n]{0,500}+"|'[^'\n]{0,500}+'""")
_NAMES = re.compile(r"[.#][\w-]++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
# States that a page at rest is not in, and selectors whose cost grows with the number of siblings or descendants.
_SKIPPED = re.compile(r"::|:(?:hover|focus|active|visited|before|after|has|nth-|\w++-of-type)|~(?!=)|\\")
_MAX_SELECTOR = 400


class _Rule(NamedTuple):
    selector: str
    names: frozenset[str]  # the ".class" and "#id" without which a page cannot match
    body: str


def sheet_styles(root: etree._Element, folder: Path | None) -> dict[etree._Element, tuple[Style, Style]]:
    """For each element that a rule matches, its ordinary and its !important declarations, the strongest last."""
    rules = [rule for css in _sheets(root, folder) for rule in _rules(css)]
    if not rules:
        return {}
    names = {"." + name for names in set(root.xpath("//@class")) for name in names.split()}
    names.update("#" + name for name in root.xpath("//@id"))
    matcher = cssselect2.Matcher()  # indexes selectors by id, class and tag
    for rule in rules:
        if rule.names <= names and any(styles := _styles(rule.body)):
            for selector in _compiled(rule.selector):
                matcher.add_selector(selector, styles)
    found = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        wrapper.ancestors  # noqa: B018 - cached from the top down, it never recurses far
        if matches := matcher.match(wrapper):
            ordinary, important = (tuple(item for match in matches for item in match[3][i]) for i in (0, 1))
            found[wrapper.etree_element] = ordinary, important
    return found


def _sheets(root: etree._Element, folder: Path | None) -> Iterator[str]:
    room = MAX_STYLE_BYTES
    for element in root.iter("style", "link"):
        if not _is_for_screens(element.get("media", "")) or next(element.iterancestors("noscript"), None) is not None:
            continue
        css = element.text or ""
        if element.tag == "link":
            is_sheet = element.get("rel", "").lower().split() == ["stylesheet"]
            css = _saved_sheet(folder, element.get("href", ""), room) if folder and is_sheet else ""
        if len(css) <= room:
            room -= len(css)
            yield css


def _saved_sheet(folder: Path, href: str, room: int) -> str:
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
            is_group = prelude.startswith(("@media", "@supports", "@layer")) and _is_for_screens(prelude)
            blocks.append((prelude, mark.end(), is_group and (not blocks or blocks[-1][2])))
        elif mark[0] == "}" and blocks:
            prelude, body_start, _ = blocks.pop()
            applies = not prelude.startswith("@") and (not blocks or blocks[-1][2])
            if applies and MENTIONS_LOOK.search(body := css[body_start : mark.start()]):
                rules += [
                    _Rule(selector, frozenset(_NAMES.findall(_BRACKETED.sub("", selector))), body)
                    for selector in ([prelude] if "(" in prelude else prelude.split(","))
                    if len(selector) <= _MAX_SELECTOR and not _SKIPPED.search(selector)
                ]
        if len(mark[0]) == 1:
            start = mark.end()
    return tuple(rules)


@lru_cache(maxsize=8192)
def _styles(body: str) -> tuple[Style, Style]:
    found = list(declarations(body))
    return tuple(item for item, strong in found if not strong), tuple(item for item, strong in found if strong)


@lru_cache(maxsize=8192)
def _compiled(selector: str) -> list[CompiledSelector]:
    try:
        return [one for one in cssselect2.compile_selector_list(selector) if one.pseudo_element is None]
    except (cssselect2.SelectorError, RecursionError, SyntaxError):
        return []
