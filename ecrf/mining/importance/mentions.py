"""The types that the modules of prominence share."""

from typing import NamedTuple

Row = dict[str, float]  # some of a candidate's cues; those that no row gives are 0


class Mention(NamedTuple):
    """A `Candidate` that may well be a tuple, with what has been inferred about it."""

    number: int  # among the candidates
    page: int
    piece: int
    role: str
    name: str
    value: str
    attribute: int
    believed: bool  # whether it is more likely a tuple than not
