import re

import pytest

from ecrf.results import Span


@pytest.fixture(scope="session")
def labelled():
    """Turns "{author A. Oake}, {date 1999}" into a text and its spans."""

    def read(marked):
        text, spans = "", []
        for index, piece in enumerate(re.split(r"\{(.*?)\}", marked)):
            if index % 2:
                label, piece = piece.split(" ", 1)
                spans.append(Span(label, len(text), len(text) + len(piece)))
            text += piece
        return text, spans

    return read
