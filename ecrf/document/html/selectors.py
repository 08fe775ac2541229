"""CSS selectors, with a bound on the cost of matching them."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import Any

import cssselect2
from cssselect2.compiler import CompiledSelector

from ecrf.limits import MAX_SELECTOR_STEPS

OVER_BUDGET = (TimeoutError, RecursionError)  # :lang() and :disabled recurse through an element's ancestors


@lru_cache(maxsize=8192)
def compiled(selector: str) -> list[CompiledSelector]:
    """Empty for what is no selector. cssselect2 reports that in many ways besides its own error."""
    try:
        return list(cssselect2.compile_selector_list(selector))
    except Exception:
        return []


class Budget:
    """Matching costs up to rules times elements, and a selector of k parts may try depth^k ancestors."""

    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_SELECTOR_STEPS:
            raise TimeoutError

    def metered(self, selector: CompiledSelector) -> CompiledSelector:
        def test(wrapper: cssselect2.ElementWrapper) -> object:
            self.spend(1)
            try:
                return selector.test(wrapper)
            except ValueError:  # :local-link, on a malformed address
                return False

        counted = copy(selector)
        counted.test = test
        return counted

    def wrapped(self, root: object) -> cssselect2.ElementWrapper:
        """The tree, in which each step from an element to an ancestor or an earlier sibling is counted."""

        def along(link: str) -> property:
            def steps(wrapper: cssselect2.ElementWrapper) -> Iterator[cssselect2.ElementWrapper]:
                while (wrapper := getattr(wrapper, link)) is not None:
                    self.spend(1)
                    yield wrapper

            return property(steps)

        walks = {"ancestors": along("parent"), "previous_siblings": along("previous")}
        wrapper: Any = type("Wrapper", (cssselect2.ElementWrapper,), walks)
        return wrapper.from_html_root(root)
