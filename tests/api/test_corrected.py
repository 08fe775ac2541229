import io
import json
import random
import warnings
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

import ecrf
from ecrf import EcrfError, EcrfWarning, Span

pytestmark = pytest.mark.filterwarnings("error::ecrf.EcrfWarning")

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXTS = {
    "citation": (
        "Smith, J. (2001). A study of plain references. Journal of Testing, 12(3), 45-67.\n"
        "———. (2003). Über Brot & <Öfen>. Machine Learning, 4(1), 1-20.\n"
    ),
    "header": "Bread and Ovens\nRuth Adler and Tom Baines\nUniversity of York\nruth@example.org\nAbstract\nWe bake.\n",
    "homepage": "Ruth Adler\nProfessor\nDepartment of History\nUniversity of York\nEmail: ruth@example.org\n",
}
MENDED = (
    "<dataset>\n<sequence><title>Smith</title>, <author>Plain Society</author> (<date>2001</date>). "
    "<publisher>Journal of Testing</publisher>.</sequence>\n</dataset>\n"
)


def render(results, format, **options):
    ecrf.write(results, stream := io.StringIO(), format=format, **options)
    return stream.getvalue()


def read(kind, content, **options):
    return list(ecrf.load(kind).extract_file(io.BytesIO(content.encode()), source="in", **options))


def essence(results):
    return [(result.text, [span[:3] for span in result.spans], result.record) for result in results]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
@pytest.mark.parametrize("format", ["xml", "jsonl"])
@pytest.mark.parametrize("kind", TEXTS)
def test_an_unchanged_file_gives_the_same_records(kind, format, encoding, newline, tmp_path):
    found = read(kind, TEXTS[kind])
    (path := tmp_path / f"checked.{format}").write_text("\n" + render(found, format), encoding, newline=newline)
    again = list(ecrf.load(kind).extract_files([path]))
    assert essence(again) == essence(found)
    assert {(result.corrected, result.confidence, result.source) for result in again} == {(True, 1, str(path))}
    assert {span.confidence for result in again for span in result.spans} == {1}
    assert not any(result.corrected for result in found)


@pytest.mark.parametrize("format", ["xml", "jsonl"])
def test_a_header_keeps_the_looks_that_its_record_needs(format):
    found = list(ecrf.load("header").extract_file(EXAMPLES / "paper.pdf"))
    again = read("header", render(found, format, runs=True))
    assert essence(again) == essence(found)
    assert again[0].runs == found[0].runs


@pytest.mark.parametrize("one_per_line", [False, True])
def test_the_record_follows_the_mended_tags(one_per_line):
    [result] = read("citation", MENDED, one_per_line=one_per_line)
    assert [span.label for span in result.spans] == ["title", "author", "date", "publisher"]
    assert (result.record["title"], result.record["publisher"]) == ("Smith", "Journal of Testing")


@pytest.mark.parametrize("format", ["xml", "jsonl"])
@pytest.mark.parametrize("kind", TEXTS)
def test_any_spans_are_kept_exactly(kind, format):
    generator, labels = random.Random(0), ecrf.load(kind).labels
    found, mended = read(kind, TEXTS[kind])[0], []
    for _ in range(100):
        cuts = sorted(generator.sample(range(len(found.text) + 1), 8))
        stretches = [(start, end) for start, end in pairwise(cuts) if generator.random() < 0.7]
        trimmed = [(start, end) for start, end in stretches if (text := found.text[start:end]) == text.strip()]
        mended.append(replace(found, spans=tuple(Span(generator.choice(labels), *each) for each in trimmed)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*inside a word")
        assert [result.spans for result in read(kind, render(mended, format))] == [result.spans for result in mended]


def test_a_kind_of_ones_own():
    kind = ecrf.Kind(name="corner", attributes={"Street": {"role": "key"}, "town": {"role": "other"}})
    extractor = ecrf.train(kind, [ecrf.Example("Oak Road, York", (Span("Street", 0, 8), Span("town", 10, 14)))])
    [result] = read(extractor, "<sequence><town>Oak Road</town>, <street>York</street></sequence>")
    assert result.record == {"Street": ["York"], "town": ["Oak Road"]}


def test_workers_and_a_database_change_no_label(tmp_path):
    (path := tmp_path / "mended.xml").write_text(MENDED)
    expected = essence(read("citation", MENDED))
    assert essence(ecrf.load("citation").extract_files([path], executor=2)) == expected
    with ecrf.Database(tmp_path / "library.db") as database:
        database.ingest("citation", io.StringIO(TEXTS["citation"]))
        [saved] = database.ingest("citation", path)
        assert (essence([saved]), saved.corrected, saved.evidence) == (expected, True, ())
        assert database.get(saved.object).record["title"] == "Smith"


def test_offsets_that_a_changed_text_has_left_behind_are_reported():
    changed = render(read("citation", TEXTS["citation"]), "jsonl").replace("Smith, J.", "Smithson, J.")
    with pytest.warns(EcrfWarning, match="^in:1: the .* inside a word; if the text was changed"):
        read("citation", changed)


def test_an_edited_record_is_reported():
    first, second = map(json.loads, render(read("citation", TEXTS["citation"]), "jsonl").splitlines())
    second["record"]["title"] = "Bread"
    del second["record"]["volume"]
    with pytest.warns(EcrfWarning, match="^in:2: .*title, volume.*correct the spans"):
        results = read("citation", f"{json.dumps(first)}\n{json.dumps(second)}")
    assert results[1].record["volume"] == "4"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MENDED.replace("publisher>", "pubilsher>"), "in:2: the kind citation has no label 'pubilsher'.*use one of"),
        (MENDED.replace("</date>", ""), "in:2: <publisher> opens inside <date>"),
        ('\n{"text": "York", "spans": [[0, 4, "affiliation"]]}', "in:2: .*name the kind that the file was made with"),
        ('{"text": "York", "spans": [[0, 9, "title"]]}', "in:1: title at 0-9 is no stretch"),
        ('{"text": "York", "spans": []}\n{"text": "York" "spans": []}', "in:2: malformed JSON"),
        ('{"text": "York", "spans": []}\n' + "x" * 300_000, "in:2: the line is longer"),
        ('{"title": "Walls", "author": "Adler, R."}', "in: .*`ecrf db import`"),
    ],
    ids=range(7),
)
def test_a_fault_refuses_the_file_and_names_its_line(content, message):
    with pytest.raises(EcrfError, match=f"^{message}"):
        read("citation", content)


@pytest.mark.parametrize("start", ["{Adler}, R.", "<!-- mine --> Adler, R.", "[1] Adler, R."])
def test_a_reference_may_start_as_markup_does(start):
    [result] = read("citation", f"{start} (2001). Bread and ovens. Food History, 3(1), 1-20.", one_per_line=True)
    assert not result.corrected
