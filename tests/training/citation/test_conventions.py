import pytest

from ecrf.datatypes import Example
from training.citation.conventions import as_example, drop_other_label


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("{volume 2008};{issue 22}(3): {pages 1-9}", "{date 2008};{volume 22}({issue 3}): {pages 1-9}"),
        ("{volume 33}, {issue 84} ({date 1970})", "{volume 33}, {pages 84} ({date 1970})"),
        ("{volume 3}({issue 1}):1–122, {date 2011}", "{volume 3}({issue 1}):{pages 1–122}, {date 2011}"),
        ("{editor Oake A}, editors. {container Peat}", "{editor Oake A}, editors. {title Peat}"),
        ("{container Peat [Internet]}. {date 2011}", "{container Peat }{note [Internet]}. {date 2011}"),
        ("{note Retrieved from} {url www.example.org}", "{url Retrieved from www.example.org}"),
        ("{url www.example.org}. Accessed {date 3 May 2015}", "{url www.example.org}. {note Accessed 3 May 2015}"),
        ("{note arXiv preprint arXiv:1234.56789}", "{identifier arXiv preprint arXiv:1234.56789}"),
        (
            "{note 2nd ed.} {note Ph.D. thesis} {note In press}",
            "{edition 2nd ed.} {genre Ph.D. thesis} {note In press}",
        ),
        ("{volume 3}, {issue 12} ({date 2011}), {pages 4}", "{volume 3}, {issue 12} ({date 2011}), {pages 4}"),
    ],
)
def test_relabelling(given, wanted, labelled):
    text, spans = labelled(given)
    example = as_example({"text": text, "spans": [(start, end, label) for label, start, end, _ in spans], "set": "s"})
    assert (example.text, list(example.spans)) == labelled(wanted)


def test_other_becomes_a_count_of_pages_or_a_note(labelled):
    given = Example(*labelled("{title Peat}. {other 212 pp}. {other Fen Record Office}"))
    assert [span.label for span in drop_other_label(given).spans] == ["title", "pages", "note"]
