import textwrap

import pytest

import ecrf
from benchmarks.accuracy import references as benchmark
from ecrf.kinds.citation.in_pdf import find_in_pdf
from tests.document.pdf.writer import lines, pdf, text

PROSE = (
    "The mills of the valley were sold one after another, and few of their owners stayed to see what became of them. "
)
WORKS = [
    f"{name}, {title} (London: Fen Press, {1950 + 7 * index}), {12 + index}."
    for index, (name, title) in enumerate(
        zip(
            ["Alma Oake", "Brian Tate", "Clara Hollis", "David Nash", "Edith Frost", "Frank Kemp"] * 2,
            [
                f"{what} of the {where}"
                for where in ("North", "Fens")
                for what in ("Mills", "Ovens", "Roads", "Barns", "Wells", "Farms")
            ],
            strict=True,
        )
    )
]
LIST = [f"Smith, {initial}. (2004). Bread and ovens. Journal of Food History, 3(1), 1-20." for initial in "ABCD"]


def set_text(marks, left=56, letters=80, rows=36):
    """Set a column of prose in which each of the first lines calls a note."""
    wrapped = textwrap.wrap(PROSE * 40, letters)[:rows]
    calls = (text(left + 6 * len(wrapped[row]), 76 + 12 * row, mark, 6) for row, mark in enumerate(marks))
    return lines(left, 80, wrapped) + b"".join(calls)


def set_notes(notes, top=620, left=56, letters=96, *, pattern="{}", is_raised=True):
    """Set pairs of a mark and a text. A text with no mark continues a note."""
    drawn = b""
    for mark, note in notes:
        if mark:
            drawn += text(left, top - 3 * is_raised, pattern.format(mark), 5 if is_raised else 8)
        wrapped = textwrap.wrap(note, letters)
        drawn += lines(left + 22, top, wrapped, 8)
        top += 9.6 * len(wrapped)
    return drawn


def set_page(marks, notes, **style):
    return set_text(marks) + set_notes(zip(marks, notes, strict=True), **style)


def find(*pages):
    return [" ".join(block.text.split()) for block in find_in_pdf(pdf(*pages), "paper.pdf")]


@pytest.mark.parametrize("marks", ["123456", "123123", "*†‡*†‡", ["i", "ii", "iii", "iv", "v", "vi"]], ids="".join)
@pytest.mark.parametrize("is_raised", [True, False])
def test_footnotes_with_any_marks(marks, is_raised):
    pages = [set_page(marks[n : n + 3], WORKS[n : n + 3], is_raised=is_raised) for n in (0, 3)]
    assert find(*pages) == WORKS[:6]


def test_a_note_runs_on_to_the_next_page():
    start = "Gwen Ashby and Henry Colt, The Millers of the Lower Valley and Their Trade with the Towns of the"
    end = "Coast (York: Ouse Press, 1988), 40."
    second = set_text("3") + set_notes([("", end), ("3", WORKS[1])])
    assert find(set_page("12", [WORKS[0], start]), second) == [WORKS[0], f"{start} {end}", WORKS[1]]


def test_two_columns_are_read_from_the_left():
    columns = (
        set_text(marks, left, 39) + set_notes(zip(marks, works, strict=True), 540, left, 44)
        for left, marks, works in [(56, "12", WORKS[:2]), (320, "34", WORKS[2:4])]
    )
    assert find(b"".join(columns)) == WORKS[:4]


def test_notes_may_share_a_line():
    shared = (
        text(56, 627, "2", 5) + text(60, 630, "Ibid., 4.", 8) + text(112, 627, "3", 5) + text(116, 630, WORKS[1], 8)
    )
    blocks = find_in_pdf(pdf(set_text("123") + set_notes([("1", WORKS[0])]) + shared), None)
    assert [(b.stated["citation-number"], b.text) for b in blocks] == [
        ("1", WORKS[0]),
        ("2", "Ibid., 4."),
        ("3", WORKS[1]),
    ]


@pytest.mark.parametrize("heading", ["Notes", "Endnotes", "Anmerkungen"])
@pytest.mark.parametrize("pattern", ["{}", "{}."])
def test_endnotes_of_a_line_each(heading, pattern):
    marks = [str(number) for number in range(1, 14)]
    notes = zip(marks, [*WORKS[:4], PROSE[:51] + "since.", *WORKS[4:]], strict=True)
    end = text(56, 90, heading, 12, "Courier-Bold") + set_notes(notes, 120, pattern=pattern, is_raised=False)
    assert find(set_text(marks), end) == WORKS


def test_a_short_note_that_ends_several_pages_is_no_running_foot():
    pages = [set_page([str(n)], [note], top=740) for n, note in enumerate([WORKS[0], *["Ibid., 4."] * 3], 1)]
    assert find(*pages) == [WORKS[0], *["Ibid., 4."] * 3]


def test_a_paper_with_a_list_also_gives_the_works_of_its_notes():
    notes = ["See Smith 2004: 12.", "The code is at https://example.org/mills", WORKS[0]]
    end = text(56, 90, "References", 12, "Courier-Bold") + lines(56, 120, LIST, 9, leading=2)
    assert find(set_text(""), set_page("123", notes), end) == [*LIST, WORKS[0]]


def test_notes_that_cite_nothing_are_an_error():
    with pytest.raises(ecrf.EcrfError, match="no note that cites a work"):
        find(set_page("12", [PROSE, "We thank the miller for his help."]))


def test_short_forms_are_tied_across_pages(tmp_path):
    (tmp_path / "paper.pdf").write_bytes(
        pdf(set_page("12", WORKS[:2]), set_page("34", ["Ibid., 7.", "Oake, Mills, 9."]))
    )
    results = list(ecrf.load("citation").extract_file(tmp_path / "paper.pdf"))
    assert [(result.record["citation-number"], result.repeats) for result in results[2:]] == [("3", 2), ("4", 1)]
    assert results[3].record["title"] == "Mills of the North"


def test_accuracy_on_real_papers(data):
    papers = [p for p in benchmark.read_papers(data, benchmark.FOOTNOTES) if p["file"] != benchmark.PARTLY_LABELLED]
    tally = benchmark.tally_papers(papers, data / "footnotes")
    assert tally.f1 >= 87
    assert tally.title_share >= 75


def set_list(items, top, size):
    """Set a numbered list as LaTeX does: indented, with its numbers hanging and space between its items."""
    drawn = b""
    for number, item in enumerate(items, 1):
        wrapped = textwrap.wrap(item, 60)
        drawn += text(68, top, f"{number}.", size) + lines(68 + 1.8 * size, top, wrapped, size)
        top += size * (1.2 * len(wrapped) + 0.7)
    return drawn


@pytest.mark.parametrize(("heading", "size"), [("Notes", 10), ("3 Notes", 10), ("", 8)])
def test_endnotes_that_are_set_as_a_numbered_list(heading, size):
    notes = [WORKS[0], "Ibid., 4.", PROSE, WORKS[1], "Oake, Mills, 9.", PROSE, WORKS[2]]
    end = set_text("7", rows=5) + text(56, 160, heading, 14, "Courier-Bold") + set_list(notes, 182, size)
    assert find(set_text("123456"), end) == [note for note in notes if note != PROSE]


def test_numbered_points_with_years_give_no_works():
    points = [f"The mill was sold in {year}. {PROSE}" for year in (1901, 1911)]
    assert find(set_page("12", WORKS[:2]), set_text("", rows=5) + set_list(points, 160, 10)) == WORKS[:2]


def test_the_axis_of_a_chart_gives_no_marks():
    axis = b"".join(text(34, 629.6 + 9.6 * row, str(300 - 100 * row), 8) for row in range(3))
    assert find(set_text("1") + set_notes([("1", WORKS[0])], letters=20) + axis) == WORKS[:1]


def test_guillemets_that_tex_misprints_are_restored():
    note = "Anne Morel, {} Le four banal {}, dans Paul Vidal (dir.), Les Moulins, Rennes, PUR, 2003, p. 13-19."
    assert find(set_page("12", [WORKS[0], "Voir " + note.format("¡¡", "¿¿")])) == [WORKS[0], note.format("«", "»")]
