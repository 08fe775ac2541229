"""What a shell and a terminal do elsewhere, and on Windows leave to the program."""

import glob
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise

_STANDARD_OUTPUT, _ESCAPE_SEQUENCES = -11, 0x0004  # as the console's functions number them


def expand_wildcards(arguments: Sequence[str]) -> Iterator[str]:
    """No file there has * or ? in its name, but many have brackets. A pattern that matches nothing stays as it is."""
    for before, argument in pairwise(["", *arguments]):
        is_pattern = before != "--text" and ("*" in argument or "?" in argument)
        yield from (is_pattern and sorted(glob.glob(argument.replace("[", "[[]")))) or [argument]


def allow_colours() -> None:
    """The classic console prints escape sequences as they are, until it is asked to obey them."""
    if sys.platform == "win32" and sys.stdout and sys.stdout.isatty():
        from ctypes import WinDLL, byref, wintypes

        kernel, mode = WinDLL("kernel32"), wintypes.DWORD()
        kernel.GetStdHandle.restype = wintypes.HANDLE
        console = wintypes.HANDLE(kernel.GetStdHandle(_STANDARD_OUTPUT))
        if kernel.GetConsoleMode(console, byref(mode)):
            kernel.SetConsoleMode(console, mode.value | _ESCAPE_SEQUENCES)
