"""Finds the elements that a style sheet's selectors match.

cssselect2 parses each selector. Its own matcher tries the rules on one element at a time and climbs the ancestors for
each, which takes ten times as long as parsing the page. Here a selector is matched against the whole page at once, from
the left: an element's descendants are a range of numbers, so each step cuts slices from a sorted list.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from cssselect2 import parser

from ecrf.document.html._tree import Tree
from ecrf.document.html.selectors import Budget

Elements = Sequence[int]  # in ascending order

_OPERATORS: dict[str | None, Callable[[str, str], bool]] = {
    None: lambda value, wanted: True,
    "=": str.__eq__,
    "~=": lambda value, wanted: wanted in value.split(),
    "|=": lambda value, wanted: f"{value}-".startswith(f"{wanted}-"),
    "^=": lambda value, wanted: bool(wanted) and value.startswith(wanted),
    "$=": lambda value, wanted: bool(wanted) and value.endswith(wanted),
    "*=": lambda value, wanted: bool(wanted) and wanted in value,
}
_ATTRIBUTE_OF_STATE = {"link": "href", "any-link": "href", "checked": "checked", "disabled": "disabled"}


class UnsupportedError(Exception):
    """A selector has a part that is not matched, such as :lang()."""


@lru_cache(maxsize=8192)
def parse_selectors(text: str) -> list[Any]:
    """Parse a comma-separated list of selectors, less those of pseudo-elements. It is empty if it is not valid."""
    try:
        return [selector for selector in parser.parse(text) if selector.pseudo_element is None]
    except Exception:  # cssselect2 raises many types besides its own SelectorError
        return []


class Matcher:
    """Matches parsed selectors on one page. Each element that it handles spends a step of the budget."""

    def __init__(self, tree: Tree, budget: Budget) -> None:
        self._tree, self._budget = tree, budget
        self._holders: dict[str, list[int]] = {}  # the elements that have each attribute

    def match(self, selector: Any) -> Elements:
        """Return the elements that a selector's `parsed_tree` matches."""
        if not isinstance(selector, parser.CombinedSelector):
            return self._apply_conditions(selector, self._list_candidates(selector))
        left = self.match(selector.left)
        if selector.combinator == "+":
            ends, parents = self._tree.ends, self._parents
            found = sorted(ends[at] for at in left if parents[ends[at]] == parents[at])
        elif selector.combinator in (" ", ">"):
            found = self._select_inside(self._list_candidates(selector.right), left)
            if selector.combinator == ">":
                wanted, parents = set(left), self._parents
                found = [at for at in found if parents[at] in wanted]
        else:
            raise UnsupportedError
        return self._apply_conditions(selector.right, found, are_candidates=selector.combinator != "+")

    def _list_candidates(self, compound: Any) -> Elements:
        """Return a list that holds all that a compound selector matches: that of its rarest name or attribute."""
        lists = (self._look_up(simple) for simple in compound.simple_selectors)
        return min((each for each in lists if each is not None), key=len, default=range(len(self._tree.tags)))

    def _look_up(self, simple: Any) -> Elements | None:
        if name := _name(simple):
            return self._tree.by_name.get(name, ())
        if not isinstance(simple, parser.AttributeSelector):
            return None
        if (name := simple.lower_name) not in self._holders:
            self._budget.spend(len(self._tree.tags))
            self._holders[name] = [at for at, attributes in enumerate(self._tree.attributes) if name in attributes]
        return self._holders[name]

    def _select_inside(self, candidates: Elements, ancestors: Elements) -> list[int]:
        found: list[int] = []
        end, ends = 0, self._tree.ends
        for ancestor in ancestors:
            if ancestor >= end:  # else it is inside the one before
                end = ends[ancestor]
                found += candidates[bisect_left(candidates, ancestor + 1) : bisect_left(candidates, end)]
        self._budget.spend(len(found))
        return found

    def _apply_conditions(self, compound: Any, elements: Elements, *, are_candidates: bool = True) -> Elements:
        """Keep the elements that meet every part of a compound selector."""
        simples = compound.simple_selectors
        self._budget.spend(len(elements) * max(len(simples), 1))
        if are_candidates and len(simples) == 1 and _name(simples[0]):
            return elements
        for simple in simples:
            elements = list(filter(self._make_test(simple), elements))
        return elements

    def _make_test(self, simple: Any) -> Callable[[int], object]:
        tree = self._tree
        match simple:
            case parser.LocalNameSelector(lower_local_name=tag):
                return lambda at: tree.tags[at] == tag
            case parser.ClassSelector() | parser.IDSelector():
                named = tree.by_name.get(_name(simple), [])
                return lambda at: named[(found := bisect_left(named, at)) : found + 1] == [at]
            case parser.AttributeSelector(lower_name=name, operator=operator):
                fold = str.lower if simple.case_sensitive is False else str
                compare, wanted = _OPERATORS[operator], fold(simple.value or "")
                return lambda at: name in tree.attributes[at] and compare(fold(tree.attributes[at][name]), wanted)
            case parser.NegationSelector() | parser.MatchesAnySelector() | parser.SpecificityAdjustmentSelector():
                listed = {at for each in simple.selector_list for at in self.match(each.parsed_tree)}
                is_negated = isinstance(simple, parser.NegationSelector)
                return lambda at: (at in listed) != is_negated
            case parser.PseudoClassSelector(name=name):
                return self._make_pseudo_class_test(name)
        raise UnsupportedError

    def _make_pseudo_class_test(self, name: str) -> Callable[[int], object]:
        tree, parents = self._tree, self._parents
        match name:
            case "root":
                return lambda at: parents[at] < 0
            case "first-child":
                return lambda at: parents[at] == at - 1
            case "last-child":
                return lambda at: parents[tree.ends[at]] != parents[at]
            case "only-child":
                return lambda at: parents[at] == at - 1 and parents[tree.ends[at]] != parents[at]
            case "empty":
                return lambda at: tree.ends[at] == at + 1 and not tree.texts[at]
            case _ if name in _ATTRIBUTE_OF_STATE:
                return lambda at: _ATTRIBUTE_OF_STATE[name] in tree.attributes[at]
        raise UnsupportedError

    @cached_property
    def _parents(self) -> list[int]:
        """Each element's parent, and one that none has for the end of the page."""
        return [*self._tree.parents, -2]


def _name(simple: Any) -> str:
    """Return a simple selector's key in `Tree.by_name`, or "" if it has none."""
    match simple:
        case parser.ClassSelector():
            return f".{simple.class_name}"
        case parser.LocalNameSelector():
            return str(simple.lower_local_name)
        case parser.IDSelector():
            return f"#{simple.ident}"
    return ""
