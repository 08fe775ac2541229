from array import array
from typing import TypeAlias

# Text, left, right, baseline, size, turn, the font's handle, whether it is slanted, colour, and whether a space comes
# before it.
_Piece: TypeAlias = tuple[str, float, float, float, float, int, int, bool, int, bool]

FUNCTIONS: tuple[str, ...]

def pieces(text_page: int, count: int, functions: array[int]) -> tuple[list[_Piece], int]: ...
