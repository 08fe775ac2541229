"""Compiles and runs users' regular expressions, with the package `regex`, which unlike `re` can time a search out."""

import re
from math import prod
from typing import Any

import regex

from ecrf.datatypes import Block
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_PATTERN_CHARACTERS, MAX_PATTERN_REPEATS, MAX_PATTERN_SECONDS

# A counted repeat such as {3}. The first group is set if it repeats a bracketed group.
_COUNT = re.compile(r"(\)\s*+)?\{0*+(\d{0,9})")
_IGNORED = re.compile(r"\s|#.*")  # under (?x)


def compile_pattern(name: str, source: object) -> Any:
    """Compile a user's pattern, refusing one that is malformed or would take too much memory."""
    if not isinstance(source, str) or not 0 < len(source) <= MAX_PATTERN_CHARACTERS:
        error_type = LimitError if isinstance(source, str) and source else InputError
        raise error_type(f"the pattern {name!r} is no string of 1 to {MAX_PATTERN_CHARACTERS:,} characters; write one")
    if "\b" in source:
        raise InputError(f"the pattern {name!r} holds a backspace; for \\b, use '...' in TOML and r'...' in Python")
    if max(_count_repeats(source), _count_repeats(_IGNORED.sub("", source))) > MAX_PATTERN_REPEATS:
        raise LimitError(f"the pattern {name!r} counts over {MAX_PATTERN_REPEATS:,} repeats; use + for a large count")
    try:
        return regex.compile(source)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise InputError(f"the pattern {name!r} is malformed ({error}); put \\ before a mark meant as text") from None


def _count_repeats(source: str) -> int:
    """Estimate how many copies compiling makes: it unrolls counted repeats, and those of nested groups multiply."""
    counts = [(of_group, int(count or 1)) for of_group, count in _COUNT.findall(source)]
    longest = max((count for of_group, count in counts if not of_group), default=1)
    return longest * prod(count for of_group, count in counts if of_group)


def find_matches(name: str, pattern: Any, block: Block) -> list[tuple[int, int]]:
    """Return (start, end) of each match in a block. A search that takes too long is an error."""
    try:
        return [match.span() for match in pattern.finditer(block.text, timeout=MAX_PATTERN_SECONDS)]
    except (TimeoutError, MemoryError):
        raise LimitError(
            f"{block.source or 'the input'}: the pattern {name!r} took over {MAX_PATTERN_SECONDS} s on the text "
            f"{block.text[:30]!r}; simplify it, above all a repeat inside a repeat, and train again"
        ) from None
