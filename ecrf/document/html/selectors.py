"""Compiling the CSS selectors of users' kinds, and limiting the cost of matching those or a style sheet's."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Any

import cssselect2
from cssselect2.compiler import CompiledSelector

from ecrf.limits import MAX_SELECTOR_STEPS

# What matching raises when it costs too much. :lang() and :disabled recurse through an element's ancestors.
OVER_BUDGET_ERRORS = (TimeoutError, RecursionError)


@lru_cache(maxsize=8192)
def compile_selectors(selector: str) -> list[CompiledSelector]:
    """Compile a comma-separated list of selectors. The result is empty if it is not valid."""
    try:
        return list(cssselect2.compile_selector_list(selector))
    except Exception:  # cssselect2 raises many types besides its own SelectorError
        return []


class Budget:
    """A counter of the steps spent matching selectors on one page, which raises `TimeoutError` past the limit.

    Matching costs up to rules times elements, and a selector of k parts may try depth^k ancestors.
    """

    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_SELECTOR_STEPS:
            raise TimeoutError

    def meter_selector(self, selector: CompiledSelector) -> CompiledSelector:
        """Return a copy of the selector that spends one step on each element that it tests."""

        def test(wrapper: cssselect2.ElementWrapper) -> object:
            self.spend(1)
            try:
                return selector.test(wrapper)
            except ValueError:  # :local-link, on a malformed address
                return False

        counted = copy(selector)
        counted.test = test
        return counted

    def wrap_tree(self, root: object) -> cssselect2.ElementWrapper:
        """Wrap a tree for cssselect2 so that each move to an ancestor or an earlier sibling spends one step."""

        def metered_walk(link: str) -> property:
            def walk(wrapper: cssselect2.ElementWrapper) -> Iterator[cssselect2.ElementWrapper]:
                while (wrapper := getattr(wrapper, link)) is not None:
                    self.spend(1)
                    yield wrapper

            return property(walk)

        properties = {"ancestors": metered_walk("parent"), "previous_siblings": metered_walk("previous")}
        wrapper_class: Any = type("Wrapper", (cssselect2.ElementWrapper,), properties)
        return wrapper_class.from_html_root(root)
