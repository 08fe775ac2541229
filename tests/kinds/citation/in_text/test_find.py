import json
import re
import warnings
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.extraction.stated import ListedBlock
from ecrf.kinds.citation.in_text import find, split_list
from ecrf.limits import MAX_BLOCK_CHARACTERS

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "lists.jsonl").read_text(encoding="utf-8").splitlines()]
REFERENCE = "A. Roy and B. Saar. Dust on solar panels. Solar Energy, 90:10-21, 2013."


def split(lines, source=None):
    """Split the lines, and return the blocks' texts and the warnings' messages."""
    with warnings.catch_warnings(record=True, action="always", category=EcrfWarning) as caught:
        return [block.text for block in split_list(lines, source)], [str(warning.message) for warning in caught]


def read_layouts(name):
    """Read a file of layouts into a mapping from each list's name to its marked lines."""
    parts = (part.splitlines() for part in (HERE / name).read_text(encoding="utf-8").split("\n== ")[1:])
    return {title: marked for title, *marked in parts}


def strip_marks(marked):
    return [re.sub("[⟦⟧]", "", line[1:]) for line in marked]


def expected_blocks(marked):
    listed = "".join(f"\n{line}" for line in marked if line[:1] in ("+", "|"))
    listed = re.sub("⟦[^⟧]*⟧", "", listed)
    return [text.strip() for text in listed.replace("\n|", "\n").split("\n+")[1:]]


def is_split_rightly(marked):
    """Whether a list's blocks are right or, where some lines were taken for a run-on paragraph, its results are."""
    lines, expected = strip_marks(marked), expected_blocks(marked)
    if split(lines)[0] == expected:
        return True
    with warnings.catch_warnings(action="ignore", category=EcrfWarning):
        return [result.text for result in ecrf.load("citation").extract_text("\n".join(lines))] == expected


LAYOUTS = read_layouts("layouts.txt")


def letters(text):
    return re.sub(r"\W", "", text)


def wrapped_reference(number):
    return [
        f"[{number}] C. Tull and D. Unger, “Cleaning robots for large solar arrays,” in",
        "Proc. Solar Conf., 2016.",
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_each_block_holds_its_title(case):
    texts, _ = split(case["text"].splitlines())
    assert len(texts) == case["expect"]["count"]
    for text, title in zip(texts, case["expect"]["titles"], strict=True):
        assert letters(title) in letters(text)


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name):
    marked = LAYOUTS[name]
    texts, messages = split(strip_marks(marked))
    assert is_split_rightly(marked), texts
    aside = sum(line.startswith("x") for line in marked)
    assert [message.split()[2] for message in messages] == [str(aside)] * bool(aside)


def test_most_harder_layouts_are_split_without_an_error():
    harder = read_layouts("harder_layouts.txt")
    wrong = [name for name, marked in harder.items() if split(strip_marks(marked))[0] != expected_blocks(marked)]
    assert len(harder) - len(wrong) >= 52, wrong


def test_blocks_know_their_source_and_number():
    assert list(split_list([REFERENCE, "", f"  {REFERENCE} "], "a.txt")) == [
        ListedBlock(REFERENCE, "a.txt", 1),
        ListedBlock(REFERENCE, "a.txt", 2),
    ]


def test_a_single_line_needs_no_model(monkeypatch):
    monkeypatch.delattr(find, "load_line_model")
    assert split(["", " References ", ""]) == (["References"], [])
    assert split(["", " \t", "\f"]) == split([]) == ([], [])


def test_one_warning_names_the_lines_set_aside():
    assert split(CASES[-1]["text"].splitlines(), "paper.txt")[1] == [
        "paper.txt: set aside 6 lines of headings, page numbers or text around the list (lines 1-6, 14-15); "
        "--one-per-line keeps every line"
    ]


def test_a_long_list_is_split_alike_across_windows_and_its_warning_is_abridged():
    lines = []
    for number in range(1, 2001):
        first, second = wrapped_reference(number)
        lines += [first, f"Page {number // 20}", "\f" + second] if number % 20 == 0 else [first, second]
    texts, [message] = split(lines)
    assert texts == ["\n".join(wrapped_reference(number)) for number in range(1, 2001)]
    assert "100 lines" in message
    assert "(lines 40, 81, 122, 163, 204, 245, 286, 327, ...)" in message


@pytest.mark.parametrize("line", [REFERENCE, "We thank the harbour office for the tide tables that were used here."])
def test_an_endless_input_streams(line):
    numbers = count()
    assert [block.text for block in islice(split_list(line for _ in numbers), 3)] == [line] * 3
    assert next(numbers) < 25_000


def test_a_block_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(find, "MAX_BLOCK_CHARACTERS", 80)
    assert split(wrapped_reference(1) + wrapped_reference(2))[0] == wrapped_reference(1) + wrapped_reference(2)


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(EcrfError, match=f"big.txt: line 2 has {MAX_BLOCK_CHARACTERS + 1:,} characters"):
        list(split_list([REFERENCE, "x" * (MAX_BLOCK_CHARACTERS + 1)], "big.txt"))


@given(
    st.lists(st.text() | st.sampled_from([REFERENCE, *wrapped_reference(1), "References", "12", "", "\ud800", "٣. x"]))
)
def test_every_line_is_returned_in_order_or_counted(lines):
    lines = [re.sub("[\n^↑]", " ", line) for line in lines]  # a wiki's caret is left out
    texts, messages = split(lines)
    printed = [line.strip() for line in lines if line.strip("\ufeff\u200b").strip()]
    returned = [line.strip() for text in texts for line in text.split("\n")]
    remaining = iter(printed)
    assert all(line in remaining for line in returned)
    assert len(returned) + sum(int(message.split()[2]) for message in messages) == len(printed)


@pytest.mark.parametrize(
    "terse",
    [
        "Virgil. The Georgics.",
        "The Book of Common Prayer, Revised Edition",
        "Plato, Timaeus",
        "Beowulf, trans. Ann Roe",
    ],
)
@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_line_that_might_be_a_reference_is_a_block_of_its_own(terse, position):
    lines = [REFERENCE, "C. Tull. Cleaning robots for large solar arrays. In Proc. Solar Conf., 2016."]
    lines.insert(position, terse)
    assert split(lines) == (lines, [])
