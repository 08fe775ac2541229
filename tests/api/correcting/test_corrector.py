import io
import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import ecrf
from ecrf.api.correcting import reading
from ecrf.api.correcting.plain import decode_draft, encode_draft

EXAMPLES = Path(__file__).parents[3] / "examples"
ARTICLE = "Oake, C. (1999). Peat and its uses. Journal of Fenland Studies, 12(3), 45-67."
BOOK = "Fenn, R. (2004). Draining the Levels. Ely: Fen Press."
pytestmark = pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")


def carry(editor, draft):
    return decode_draft(editor.kind, json.loads(json.dumps(encode_draft(draft))))


def write(results, format="jsonl"):
    ecrf.write(results, stream := io.StringIO(), format=format, runs=format == "jsonl")
    return stream.getvalue()


@pytest.mark.parametrize("one_per_line", [False, True])
def test_an_untouched_list_is_what_extraction_gives_even_when_read_again(editor, notes, tmp_path, one_per_line):
    (tmp_path / "notes.txt").write_text(f"{notes}\n{'x' * 250_001}\n4. Ibid., 9.", "utf-8")
    files = [tmp_path / "notes.txt", EXAMPLES / "references.txt", EXAMPLES / "manuscript.docx", EXAMPLES / "paper.pdf"]
    expected = write(editor.extractor.extract_files(files, one_per_line=one_per_line))
    listings = list(editor.read(files, one_per_line=one_per_line))
    carried = [replace(each, drafts=[carry(editor, draft) for draft in each.drafts]) for each in listings]
    assert write(editor.complete(carried)) == expected
    assert write(editor.complete(replace(each, drafts=editor.reread(each.drafts)) for each in carried)) == expected


def test_a_bad_file_and_an_empty_one_are_named_and_the_rest_is_read(editor):
    errors = []
    files = [(io.BytesIO(b"%PDF-1.4 no more"), "bad.pdf"), (io.BytesIO(b"\n"), "empty.txt"), io.StringIO(BOOK)]
    assert [len(listing.drafts) for listing in editor.read(files, on_error=errors.append)] == [0, 0, 1]
    assert [str(error).split(":")[0] for error in errors] == ["bad.pdf", "empty.txt"]


def test_too_many_references_are_refused(editor, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CORRECTED_BLOCKS", 1)
    with pytest.raises(ecrf.LimitError, match="too many"):
        editor.paste(f"{ARTICLE}\n{BOOK}")


def test_one_marked_word_mends_its_whole_field(editor):
    [draft] = editor.paste("Oake, C. Peat and its uses. Northwick Harbour Trust, 1999.").drafts
    draft = editor.mark(draft, "institution", "Harbour")
    assert ("institution", "Northwick Harbour Trust") in editor.show(draft)


@pytest.mark.parametrize("words", ["Journal", "uses. Journal"])
def test_a_word_marked_beside_a_field_of_its_label_joins_it(editor, words):
    [draft] = editor.paste(ARTICLE).drafts
    titles = [text for label, text in editor.show(editor.mark(draft, "title", words)) if label == "title"]
    assert len(titles) == 1
    assert titles[0].startswith("Peat and its uses. Journal")


def test_marking_part_of_a_field_with_its_own_label_cuts_it_down(editor):
    [draft] = editor.paste(ARTICLE).drafts
    draft = editor.mark(draft, "title", "Peat and its uses. Journal")
    assert editor.mark(draft, "title", "Peat and its").result.record["title"] == "Peat and its"
    assert editor.show(editor.mark(draft, "title", "and")) == editor.show(draft)


def test_a_label_that_the_model_never_learnt_can_be_given(editor):
    [draft] = editor.paste(ARTICLE).drafts
    assert ("other", "its uses") in editor.show(editor.mark(draft, "other", "its uses"))


def test_relabelling_a_confirmed_draft_changes_nothing_else(editor):
    [draft] = editor.paste(ARTICLE).drafts
    shown = editor.show(editor.mark(replace(draft, confirmed=True), "series", "Fenland"))
    assert shown[3:6] == [("container", "Journal of"), ("series", "Fenland"), ("container", "Studies")]


@pytest.mark.parametrize("seed", range(8))
def test_every_word_keeps_the_label_that_it_was_last_given(editor, notes, seed):
    random = Random(seed)
    draft = random.choice([*editor.paste(notes, one_per_line=seed % 2).drafts[:2], *editor.paste(ARTICLE).drafts])
    words, given = editor.find_words(draft), {}
    for _ in range(12):
        first = random.randrange(len(words.begins))
        last, label = min(first + random.randrange(4), len(words.begins) - 1), random.choice(["", *editor.kind.labels])
        given = {index: each for index, each in given.items() if each != label}  # Its field may be cut down.
        given |= dict.fromkeys(range(first, last + 1), label)
        draft = carry(editor, editor.relabel(draft, label, words.begins[first], words.ends[last]))
        labels = words.list_labels(draft.result.spans)
        assert {index: labels[index] for index in given} == given


@pytest.mark.parametrize("seed", range(4))
def test_a_draft_survives_json_however_its_fields_are_cut_down(editor, seed):
    random, [draft] = Random(seed), editor.paste(ARTICLE).drafts
    words = editor.find_words(draft)
    for _ in range(40):  # A word between two fields may be ruled out for both.
        index = random.randrange(len(words.begins))
        label = words.list_labels(draft.result.spans)[index] if random.random() < 0.9 else "note"
        draft = editor.relabel(draft, label, words.begins[index], words.ends[index])
        assert carry(editor, draft).marks == draft.marks


def test_the_prose_of_a_note_stays_out_of_a_corrected_work(editor, notes):
    listing = editor.paste(notes)
    draft = editor.mark(listing.drafts[1], "series", "Journal of Fenland Studies")
    assert draft.result.record["citation-number"] == "1"
    assert "disagrees" not in str(editor.show(draft)) + draft.to_example().text
    assert ("note", "who disagrees with him") in editor.show(editor.mark(draft, "note", "who disagrees with him"))


def test_short_forms_follow_a_correction_and_a_drop(editor, notes):
    listing = editor.paste(notes)
    book, article, *rest = listing.drafts
    article = editor.mark(article, "title", "Tide Mills,” Journal of Fenland Studies")
    ibid = editor.complete([replace(listing, drafts=[book, article, *rest])])[2]
    assert (ibid.repeats, ibid.record["title"]) == (2, article.result.record["title"])
    _, ibid = editor.complete([replace(listing, drafts=[book, carry(editor, editor.drop(article, rest[0]))])])
    assert (ibid.repeats, ibid.record["title"], ibid.record["page"]) == (2, article.result.record["title"], "7")
    after_short = editor.drop(rest[1], rest[0], is_short=True)
    assert editor.complete([replace(listing, drafts=[book, article, after_short])])[2].repeats == 1
    alone = replace(rest[1], stands_alone=True)
    assert editor.complete([replace(listing, drafts=[book, alone])])[1].repeats is None


def test_a_dash_takes_mended_names_and_can_have_its_own(editor):
    listing = editor.paste(f"{BOOK}\n———. (2006). Sluices. Ely: Fen Press.")
    first, second = listing.drafts
    first = replace(first, edits={"author": [{"literal": "Fenn & Co"}], "type": "report"})
    results = editor.complete([replace(listing, drafts=[first, second])])
    assert [(each.record["type"], each.record["author"]) for each in results] == [
        ("report", [{"literal": "Fenn & Co"}]),
        ("book", [{"literal": "Fenn & Co"}]),
    ]
    cleared = replace(second, edits={"author": None})
    assert "author" not in editor.complete([replace(listing, drafts=[first, cleared])])[1].record
    for format in "xml", "jsonl":
        again = editor.paste(write(results, format))
        assert [each.record for each in editor.complete([again])] == [each.record for each in results]
        assert all(draft.confirmed for draft in again.drafts)


def test_a_dash_reaches_over_a_dropped_running_head_but_not_over_a_dropped_work(editor):
    listing = editor.paste(f"{ARTICLE}\n{BOOK}\nBibliography 14\n———. (2006). Sluices. Ely.", one_per_line=True)
    article, book, head, dashed = listing.drafts
    results = editor.complete([replace(listing, drafts=[article, editor.drop(book, editor.drop(head, dashed))])])
    assert [(each.number, each.record["author"][0]["family"]) for each in results] == [(1, "Oake"), (3, "Fenn")]


def test_mended_names_give_way_only_when_their_words_are_relabelled(editor):
    [draft] = editor.paste(BOOK).drafts
    draft = replace(draft, edits={"author": [{"family": "Fen"}], "type": "report"})
    assert editor.mark(draft, "institution", "Fen Press").edits == draft.edits
    assert editor.mark(draft, "editor", "Fenn, R.").edits == {"type": "report"}


@pytest.mark.parametrize(
    ("first", "second", "word"),
    [(ARTICLE, BOOK, "Fenn"), (f"[1] {ARTICLE}", f"[22] {BOOK}", "22"), (BOOK, "———. Sluices. Ely, 2006.", "Sluices")],
)
def test_splitting_undoes_joining_and_both_keep_marks(editor, first, second, word):
    drafts = [editor.paste(text).drafts[0] for text in (first, second)]
    drafts[1] = editor.mark(drafts[1], "note", "Ely")
    joined = editor.join(*drafts)
    halves = editor.split(joined, joined.result.text.rindex(word))
    assert [(half.result.text, half.marks) for half in halves] == [(each.result.text, each.marks) for each in drafts]
    assert [half.result.record for half in halves] == [each.result.record for each in drafts]
    with pytest.raises(ecrf.InputError, match="nothing to split"):
        editor.split(joined, 0)


def test_looks_follow_their_words_through_a_join_and_a_split(editor):
    [listing] = editor.read([EXAMPLES / "homepage.html"])
    first, second = listing.drafts[:2]
    joined = carry(editor, editor.join(first, second))
    halves = editor.split(joined, len(first.result.text) + 1)
    assert first.result.runs
    assert [half.result.runs for half in halves] == [first.result.runs, second.result.runs]


def test_a_header_may_be_given_a_second_title(make_editor):
    editor = make_editor(ecrf.load("header"))
    [listing] = editor.read([EXAMPLES / "paper.pdf"])
    draft = editor.mark(editor.mark(listing.drafts[0], "title", "Reading"), "title", "Porto Claro")
    titles = " ".join(text for label, text in editor.show(draft) if label == "title")
    assert "Reading" in titles
    assert "Porto Claro" in titles


def list_mentions(database):
    return sorted((each.id, mention.id, mention.record["title"]) for each in database for mention in each.mentions)


def test_saving_again_replaces_the_list_and_keeps_ids_and_edits(editor):
    listing = editor.paste(f"{ARTICLE}\n{BOOK}")
    with ecrf.Database(":memory:") as database:
        assert editor.save(database, listing, "one") == editor.save(database, listing, "one") == [1, 2]
        database.set(2, note="mine")
        article = editor.mark(listing.drafts[0], "title", "Peat and its")
        editor.save(database, replace(listing, drafts=[article, listing.drafts[1]]), "one")
        assert list_mentions(database) == [(1, 1, "Peat and its"), (2, 2, "Draining the Levels")]
        editor.save(database, listing, "one")
        assert list_mentions(database)[0] == (1, 1, "Peat and its uses")
        assert not database.get(1).mentions[0].corrected
        editor.save(database, replace(listing, drafts=listing.drafts[1:]), "one")
        assert list_mentions(database) == [(2, 1, "Draining the Levels")]
        assert database.get(2).record["note"] == "mine"


def test_saving_leaves_other_lists_alone(editor):
    listing = editor.paste(ARTICLE)
    with ecrf.Database(":memory:") as database:
        editor.save(database, listing, "one")
        editor.save(database, replace(listing, drafts=[editor.mark(listing.drafts[0], "title", "Peat and its")]), "two")
        assert {title for *_, title in list_mentions(database)} == {"Peat and its", "Peat and its uses"}
        assert editor.save(database, replace(listing, drafts=[]), "two") == []
        assert [title for *_, title in list_mentions(database)] == ["Peat and its uses"]


@pytest.mark.parametrize("name", ["paper.pdf", "homepage.html"])
def test_saving_links_a_document_as_ingesting_does(editor, name):
    def describe(database):
        people = sorted(str(each.record) for each in database.objects(kind="person"))
        return [(each.number, each.cited_record) for each in database.citations()], len(database), people

    [listing] = editor.read([EXAMPLES / name])
    with ecrf.Database(":memory:") as ingested, ecrf.Database(":memory:") as saved, ecrf.Database(":memory:") as fewer:
        ingested.ingest("citation", EXAMPLES / name)
        editor.save(saved, listing, "document")
        assert describe(saved) == describe(ingested)
        for database in saved, fewer:
            editor.save(database, replace(listing, drafts=listing.drafts[1:]), "document")
        assert describe(saved) == describe(fewer) != describe(ingested)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Oake, C. (1999).", "fields"),
        ("M. E. May Llanos, E. Alcover Roig, and A. Palomar Rico, “Peat and its uses,” Fen Studies, 1999.", "names"),
    ],
)
def test_a_doubt_that_no_label_shows_is_named(editor, text, doubt):
    [draft] = editor.paste(text).drafts
    assert editor.find_doubt(draft) == doubt
    unsure = replace(draft.result, confidence=draft.result.confidence / 1000, split_confidence=0.001)
    assert editor.find_doubt(replace(draft, result=unsure)) == "bounds"
