import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.datatypes import Block, Run
from ecrf.kinds.header.words import tokenise_header


@pytest.mark.parametrize(
    ("text", "elements"),
    [
        ("Ann Oake1,2* and Bo Lind²", ["Ann", "Oake", "1", "2", "*", "and", "Bo", "Lind", "²"]),
        ("{ann, bo}@cs.example.org", ["{ann, bo}@cs.example.org"]),
        ("Email: ann, bo@example.org", ["Email", "ann, bo@example.org"]),
        ("to Ann Oake, ann@example.\norg.", ["to", "Ann", "Oake", "ann@example.\norg"]),
        ("ann@example.org.\nThe end", ["ann@example.org", "The", "end"]),
        ("aDepartment", ["a", "Department"]),
        (
            "so it goes on here\nand on it goes, for long.",
            ["so", "it", "goes", "on", "here", "and on it goes, for long"],
        ),
    ],
)
def test_elements(text, elements):
    assert tokenise_header(Block(text))[1::2] == elements


def test_a_superscript_is_cut_from_its_name():
    assert tokenise_header(Block("Oakea,b", runs=(Run(0, 4), Run(4, 7, raised=True))))[1::2] == ["Oake", "a", "b"]


@given(st.lists(st.sampled_from([*"@.,{}\n *1aB\r\t²ß", " we do it", "a@b.c", "http://x.y/z"])).map("".join), st.data())
def test_any_text_is_cut_without_loss_and_labelled(text, data):
    cut = data.draw(st.integers(0, len(text)))
    block = Block(text, runs=data.draw(st.sampled_from([(), (Run(0, cut), Run(cut, len(text), raised=True))])))
    assert "".join(tokenise_header(block)) == text
    assert all(0 <= span.start < span.end <= len(text) for span in ecrf.load("header")._model.label([block])[0])
