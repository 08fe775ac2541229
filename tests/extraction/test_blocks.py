import pytest

import ecrf
from ecrf import Block, Look, Run, Span

TEXT = "Jones A. Sugar. Fen Press, 1999."


def test_runs_give_what_the_same_page_gives_from_its_file(request):
    parser = ecrf.load("header")
    [read] = parser.extract_file(request.config.rootpath / "examples" / "paper.pdf")
    again = parser.extract(Block(read.text, runs=list(read.runs), page_size=read.page_size))
    assert again.spans == read.spans != parser.extract(read.text).spans


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constraints": [Span("title", 0, 99)]}, "is no constraint"),
        ({"constraints": [Span("title", 0, 5, float("nan"))]}, "is no constraint"),
        ({"constraints": Span("title", 0, 5)}, "give a list"),
        ({"runs": [(0, 5)]}, "is no run"),
        ({"runs": [Run(0, 5, Look(size=float("nan")))]}, "is no run"),
        ({"runs": [Run(6, 7), Run(0, 5)]}, "out of order"),
        ({"runs": [Run(0, 5, box=(0, 0, 9, 9))]}, "page has no size"),
        ({"page_size": (0, 800)}, "a width and a height"),
    ],
)
def test_a_malformed_block_gets_one_error(options, message):
    with pytest.raises(ecrf.EcrfError, match=message):
        ecrf.load("citation").extract(Block(TEXT, **options))
