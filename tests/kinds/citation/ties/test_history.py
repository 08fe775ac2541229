import io
import json
import warnings
import weakref
from dataclasses import fields, replace
from random import Random

import pytest

import ecrf
from ecrf.extraction.parts import extract_parts
from ecrf.kinds.citation.ties import history, works
from ecrf.kinds.registry import load_shipped_model

NOTES = [
    "1. Alma Oake, The Cutting of Peat in the Northern Isles (London: Fen Press, 1963), 12.",
    '2. Bruno Ferro, "Salt: A Neglected Trade of the Coast," Journal of Marsh History 91, no. 5 (1986): 1053-75.',
    "3. Alma Oake, Customs of the Moor (London: Heath Books, 1991), 3.",
    "4. Hanna Mühlberg, Geschichte der Torfstecher, München 1999, S. 4.",
]
REPEATED = [*NOTES[:2], "3. Ibid., 1060.", "4. Oake, Cutting, 9.", "5. See ibid., 10.", "6. Ferro, op. cit., p. 1055."]


@pytest.fixture(scope="module")
def parser():
    return ecrf.load("citation")


def write(results, format):
    ecrf.write(results, stream := io.StringIO(), format=format)
    return stream.getvalue()


@pytest.mark.parametrize("text", ["Ibid., 45.", "Ferro, op. cit., p. 1055.", NOTES[0]])
def test_a_lone_text_is_read_as_the_first_of_many(parser, text):
    assert [parser.extract(text)] == list(parser.extract_many([text]))


def test_a_lone_ibid_is_an_unresolved_short_form(parser):
    result = parser.extract("Ibid., 45.")
    assert (result.repeats, result.record) == (0, {"type": "document", "note": "Ibid., 45.", "page": "45"})


def test_a_tie_keeps_the_doubt_about_where_the_short_form_starts(parser):
    [full], [short] = extract_parts(load_shipped_model("citation"), [ecrf.Block(NOTES[0]), ecrf.Block("Ibid., 45.")])

    def rate(split_confidence):
        source = history.History()
        source.follow(full)
        return source.follow(replace(short, split_confidence=split_confidence)).confidence

    assert 0 < rate(0.5) == pytest.approx(rate(1.0) / 2, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "full", "page"),
    [
        ("Ibid., 45.", 4, "45"),
        ("Vgl. ebd., S. 4–6.", 4, "4-6"),
        ("Id. at 45.", 4, "45"),
        ("Ibid.", 4, "4"),
        ("Ibid., 45. She returned to this in a lecture of 1980, which was never printed.", 4, "45"),
        ("Dies., a.a.O., S. 7.", 4, "7"),
        ("MUHLBERG (wie Anm. 4), S. 45.", 4, "45"),
        ("Oake, Cutting, 9.", 1, "9"),
        ("Cf. Oake, Customs.", 3, None),
        ("Oake 1963, 9.", 1, "9"),
        ("Oake (1991), p. 9.", 3, "9"),
        ("Oake (n 1) 33.", 1, "33"),
        ("Oake, supra note 3, at 33.", 3, "33"),
        ("Ferro, 1060.", 2, "1060"),
        ("Ferro, art. cit.", 2, "1053-75"),
        ('Ferro, "Salt," 1060.', 2, "1060"),
        ("Cutting of Peat, 77ff.", 1, "77"),
    ],
)
def test_a_short_form_has_the_record_of_its_work_with_its_own_number_and_page(parser, text, full, page):
    *earlier, result = parser.extract_many([*NOTES, f"5. {text}"])
    cited = earlier[full - 1]
    assert (result.repeats, result.antecedent) == (full, cited)
    expected = cited.record | {"citation-number": "5", "page": page}
    assert result.record == {key: value for key, value in expected.items() if value}
    assert 0.7 * cited.confidence < result.confidence <= cited.confidence
    assert result.record["author"][0] is not cited.record["author"][0]


def test_a_case_is_cited_by_one_party(parser):
    texts = ["Marsh v. Board of Drainage, 347 U.S. 483 (1954).", NOTES[0], "Marsh, 347 U.S. at 491.", "Id. at 492."]
    assert [result.repeats for result in parser.extract_many(texts)] == [None, None, 1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Oake, Poverty of Theory, 9.",
        "Oake 1975, 9.",
        "Oake, The Cutting of Peat in the Northern Isles, 2nd ed. (1968), 9.",
        "Lindqvist, Customs, 4.",
        "———. Geschichte der Moore. 2001.",
        "Idem, Geschichte der Moore, Berlin 2001.",
        NOTES[0],
    ],
)
def test_another_work_is_not_tied(parser, text):
    assert [result.repeats for result in parser.extract_many([*NOTES, text])] == [None] * 5


def test_an_ambiguous_short_form_is_unsure(parser):
    *_, result = parser.extract_many([*NOTES, "Oake, op. cit., p. 88."])
    assert result.repeats in (1, 3)
    assert result.confidence < 0.8


@pytest.mark.parametrize("texts", [["Ibid., 45."], [NOTES[0], None, "Ibid., 45."], [NOTES[0], "Voss, op. cit., 45."]])
def test_a_short_form_with_no_full_citation_is_no_work(parser, texts):
    *_, result = parser.extract_many(texts, on_error=lambda error: None)
    assert (result.repeats, result.record) == (0, {"type": "document", "note": texts[-1], "page": "45"})
    assert result.confidence <= 0.2
    with pytest.warns(ecrf.EcrfWarning, match="is left out"):
        assert json.loads(write([result], "csl")) == []
    assert ecrf.Database(":memory:").add(result) is None


def test_no_tie_crosses_sources(parser):
    blocks = [ecrf.Block(NOTES[0], "a.txt"), ecrf.Block("Ibid., 4.", "b.txt")]
    assert [result.repeats for result in parser.extract_many(blocks)] == [None, 0]


@pytest.mark.parametrize(
    ("text", "family"), [("Ibid. 48, 696 (1935).", "Oake"), ("B. Ferro, ibid. 48, 696 (1935).", "Ferro")]
)
def test_ibid_with_a_volume_and_a_year_is_another_paper_in_the_journal(parser, text, family):
    _, result = parser.extract_many(["A. Oake, Phys. Rev. 47, 777 (1934).", text])
    record = result.record
    assert (result.repeats, record["author"][0]["family"], record["container-title"]) == (None, family, "Phys. Rev.")
    assert (record["volume"], record["page"], record["issued"]) == ("48", "696", {"date-parts": [[1935]]})
    assert "title" not in record


def test_ibid_may_stand_for_the_book_of_another_chapter(parser):
    book, result = parser.extract_many([NOTES[0], 'Carl Voss, "The Meaning of the Spade," in ibid., 101-64.'])
    assert (result.repeats, result.record["type"]) == (None, "chapter")
    assert result.record["container-title"] == book.record["title"]


def filler(count):
    return [f"Voss C. Notes on drain {n} of the fen. Fen Studies. 2001;{n}(2):1-9." for n in range(1, count + 1)]


def test_the_full_citation_may_be_far_back_whatever_the_workers(parser):
    texts = [*NOTES, *filler(1200), "Oake, Cutting, 9.", "Ibid., 10.", "Supra note 2.", "MÜHLBERG, op. cit., 4."]
    results = list(parser.extract_many(texts))
    assert [result.repeats for result in results[-5:]] == [None, 1, 1, 2, 4]
    assert list(parser.extract_many(texts, executor=2)) == results


def test_only_the_works_cited_longest_ago_are_forgotten(parser, monkeypatch):
    for module in (history, works):
        monkeypatch.setattr(module, "MAX_WORKS", 10)
    texts = [*NOTES[:2], *[*filler(5), "Oake, Cutting, 9."] * 8, "Ferro, op. cit., p. 1060."]
    assert [result.repeats for result in parser.extract_many(texts)][-2:] == [1, 0]


@pytest.mark.parametrize("notes_every", [7, 90, 10_000])
def test_a_long_source_holds_few_more_works_than_are_promised(parser, monkeypatch, notes_every):
    class Tracked(ecrf.Result):
        """A result to which there can be a weak reference."""

    for module in (history, works):
        monkeypatch.setattr(module, "MAX_WORKS", 100)
    monkeypatch.setattr(history, "_MAX_WAITING", 30)
    full, short = parser.extract(NOTES[1]), parser.extract("Ibid., 1060.")
    source, alive = history.History(), weakref.WeakValueDictionary()
    for number in range(1, 600):
        values = {field.name: getattr(full, field.name) for field in fields(full)}
        alive[number] = result = Tracked(**values | {"number": number})
        source.follow(result)
        if number % notes_every == 0:
            assert source.follow(short).antecedent is result
        assert min(number, 100) <= len(alive) <= 110 + history._ALWAYS_INDEXED + 30
    assert set(range(500, 600)) <= set(alive)


def test_a_bibliography_holds_each_work_once_with_its_own_pages(parser):
    results = list(parser.extract_many(REPEATED))
    for format in ("csl", "bibtex", "ris"):
        assert write(results, format) == write(results[:2], format)
        assert write(results[2:], format) == write(results[1::-1], format) == write(results[::-1], format)
    rows = map(json.loads, write(results, "jsonl").splitlines())
    assert [row.get("repeats") for row in rows] == [
        None,
        None,
        2,
        1,
        1,
        2,
    ]
    assert len(write(results, "csv").splitlines()) == 7
    assert write(results, "text").count("repeats #1") == write(results, "html").count("repeats #1") == 2


def test_the_first_of_several_works_in_one_text_is_written_once(parser):
    results = list(parser.extract_many([f"{NOTES[0][:-1]}; {NOTES[1][3:]}", "2. Oake, Cutting, 9."]))
    assert results[1].antecedent == results[0]
    assert len(json.loads(write(results, "csl"))) == 1


def test_each_citation_of_a_note_is_tied(parser):
    text = f'{NOTES[0][:-1]}; {NOTES[1][3:]}\n2. Oake, Cutting, 9; Ferro, "Salt," 1060.\n3. Ibid., 1061.\n'
    found = [(result.repeats, result.record["citation-number"]) for result in parser.extract_text(text)]
    assert found == [(None, "1"), (None, "1"), (1, "2"), (2, "2"), (2, "3")]


def test_the_database_holds_each_work_once(tmp_path):
    (path := tmp_path / "notes.txt").write_text("\n".join(REPEATED), encoding="utf-8")
    with ecrf.Database(tmp_path / "notes.db") as db:
        for _ in range(2):
            ids = [result.object for result in db.ingest("citation", path, one_per_line=True)]
            assert ids == [ids[index] for index in (0, 1, 1, 0, 0, 1)]
            assert [len(stored.mentions) for stored in db] == [1, 1]
            assert db.get(ids[1]).record["page"] == "1053-75"
            db.rematch()
        guided = ecrf.load("citation", database=db).extract_many(REPEATED)
        assert [result.object for result in guided] == ids
        db.remove(ids[0])
        assert len(db) == 1


def test_a_repeat_stores_its_full_citation_unless_that_is_stored(parser):
    _, full, repeat = parser.extract_many(REPEATED[:3])
    with ecrf.Database(":memory:") as db:
        assert db.add(repeat) == db.add(full)
        assert [mention.text for stored in db for mention in stored.mentions] == [full.text]
    with ecrf.Database(":memory:") as db:
        db.add_many([replace(full, record=full.record | {"volume": "92"}), repeat])
        assert [stored.record["volume"] for stored in db] == ["92"]


@pytest.mark.parametrize("format", ["jsonl", "xml"])
def test_a_corrected_file_keeps_its_ties(parser, format):
    results = list(parser.extract_many([*REPEATED, "7. Voss, Spades and Barrows, op. cit., p. 4."]))
    with warnings.catch_warnings(action="error"):
        again = list(parser.extract_file(io.BytesIO(write(results, format).encode())))
    assert [(each.repeats, each.record) for each in again] == [(each.repeats, each.record) for each in results]


def test_a_tie_can_be_undone_in_json_lines(parser):
    lines = write(parser.extract_many(REPEATED[:4]), "jsonl").replace('"repeats": 1', '"repeats": false')
    assert [result.repeats for result in parser.extract_file(io.BytesIO(lines.encode()))] == [None, None, 2, None]


def test_any_jumble_of_cues_points_at_an_earlier_full_citation(parser):
    pieces = [*NOTES, "Ibid.", "Id.", "op. cit.", "(n 2)", "See", "Oake", "Ferro", "1963", "48,", "p. 9", "vol. 2"]
    pieces += ["§", "²", "同上", "———", "in", "\n", "٣", "("]
    random = Random(0)
    texts = [" ".join(random.choices(pieces, k=random.randint(1, 5))) for _ in range(1500)]
    results = list(parser.extract_many(texts))
    repeats = [result for result in results if result.repeats]
    assert len(repeats) > 100
    assert all(each.repeats < each.number and results[each.repeats - 1].repeats is None for each in repeats)
    assert all(0 <= result.confidence <= 1 and result.record["type"] for result in results)


def test_a_superscript_is_the_number_of_its_note(parser):
    texts = [f"¹² {NOTES[0][3:]}", f"¹³ {NOTES[2][3:]}", "¹⁴ Ibid.", "¹⁵ Oake (n 12) 4."]
    found = [(result.record["citation-number"], result.repeats) for result in parser.extract_many(texts)]
    assert found == [("12", None), ("13", None), ("14", 2), ("15", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "See supra note 4 and accompanying text.",
        "See supra notes 2–4 and the accompanying text.",
        "See supra text accompanying note 4.",
        "See infra note 40 and accompanying text.",
    ],
)
def test_a_cross_reference_cites_no_work(parser, text):
    *_, result = parser.extract_many([*NOTES, f"16. {text}"])
    assert (result.repeats, result.record["type"]) == (0, "document")
    assert result.confidence <= 0.2
