import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from benchmarks.accuracy.kinds import compare_with_peer
from ecrf.crf.model_file import read_model, write_model
from ecrf.database.matching.schema import Schema
from ecrf.database.objects import MAX_SAMPLES
from ecrf.formats.writers.csv import render_objects
from ecrf.formats.writers.options import Options
from ecrf.kinds.custom import patterns
from ecrf.kinds.custom.kind_file import read_kind
from ecrf.kinds.custom.schema import build_schema

KETTLE = "Corvane Gooseneck kettle, 0.9 l, now $44.95"
# Nothing but a hint tells these words apart.
WORDS = [a + b + c for a in "bdfg" for b in "aeiou" for c in "klmn"]
MARKED = WORDS[::3]


def is_marked(word):
    return word in MARKED


def same_start(a, b):
    return a[:4] == b[:4]


def test_unseen_offers_are_read(extractor, offers):
    assert ecrf.evaluate(extractor, offers / "held-out.txt").field_f1 >= 0.97


@pytest.mark.parametrize(
    "hint", [{}, {"words": {"a": MARKED}}, {"patterns": {"a": "|".join(MARKED)}}, {"templates": {"a": is_marked}}]
)
def test_each_type_of_hint_is_learnt(hint):
    examples = [ecrf.Example(word, (ecrf.Span("thing", 0, 3),) * is_marked(word)) for word in WORDS]
    trained = ecrf.train(ecrf.Kind(name="a", attributes={"thing": {"role": "key"}}, **hint), examples[:50])
    assert (ecrf.evaluate(trained, examples[50:]).field_f1 == 1) == bool(hint)


@given(st.text(st.sampled_from('aZ5 $-"%\n(),é中²́') | st.characters(), max_size=30))
def test_any_text_gives_values_from_it(extractor, text):
    record = extractor.extract(text).record
    assert all(value and value in " ".join(text.split()) for values in record.values() for value in values)


def test_a_value_keeps_its_brackets():
    examples = [ecrf.Example(f"Call ({n}) 0100", (ecrf.Span("phone", 5, 15),)) for n in range(500, 510)]
    trained = ecrf.train(ecrf.Kind(name="a", attributes={"phone": {"role": "key"}}), examples)
    assert trained.extract("Call (555) 0199").record == {"phone": ["(555) 0199"]}


def test_a_model_is_saved_pickled_and_sent_to_workers(extractor, tmp_path):
    extractor.save(tmp_path / "model")
    loaded = pickle.loads(pickle.dumps(ecrf.load(tmp_path / "model")))
    with ProcessPoolExecutor(1) as executor:
        [result] = loaded.extract_many([KETTLE], executor=executor)
    assert result == extractor.extract(KETTLE)
    assert ecrf.Database(":memory:").add(result) == 1


def test_a_model_is_adjusted_or_given_other_blocks(extractor, offers):
    kind = replace(read_kind(offers / "offer.toml"), blocks="paragraphs")
    for each in (ecrf.load(extractor, kind=kind), ecrf.train(kind, offers / "held-out.txt", base=extractor)):
        assert [result.text for result in each.extract_text("a\nb\n \n\nc")] == ["a\nb", "c"]


@pytest.mark.parametrize("description", [None, "[", "[]", '{"templates": {}, "attributes": {}, "name": "a"}'])
def test_a_damaged_description_is_refused(extractor, tmp_path, description):
    extractor.save(tmp_path / "model")
    metadata, arrays = read_model(tmp_path / "model")
    write_model(tmp_path / "bad", metadata | {"description": description}, arrays)
    with pytest.raises(ecrf.EcrfError, match="bad: cannot use this model"):
        ecrf.load(tmp_path / "bad")


def test_functions_are_handed_in_again(offers, tmp_path):
    plain = read_kind(offers / "offer.toml")
    attributes = {**plain.attributes, "brand": {"role": "key", "matcher": same_start}}
    kind = replace(plain, attributes=attributes, templates={"marked": is_marked})
    ecrf.train(kind, offers / "labelled.txt").save(tmp_path / "model")
    with pytest.raises(ecrf.EcrfError, match=r"ecrf.load\(path, kind=KIND\)"):
        ecrf.load(tmp_path / "model")
    with pytest.raises(ecrf.EcrfError, match="trained on another kind"):
        ecrf.load(tmp_path / "model", kind=plain)
    texts = [KETTLE.replace("Corvane", brand) for brand in ("Corvane", "Corvid", "Halcott")]
    with ecrf.Database(tmp_path / "db") as database:
        assert database.add_many(ecrf.load(tmp_path / "model", kind=kind).extract_many(texts)) == [1, 1, 2]
    with ecrf.Database(tmp_path / "db") as database:  # Reading and correcting need no function.
        assert database.get(1).record["brand"] == ["Corvane", "Corvid"]
        assert len(database.search("kettle", kind="offer")) == 2
        assert database.split(database.merge(1, 2), [3]) == 2


def test_an_important_attribute_parts_offers_but_another_does_not(extractor):
    texts = [KETTLE, KETTLE.replace("44", "52"), KETTLE.replace("0.9", "1.7")]
    assert ecrf.Database(":memory:").add_many(extractor.extract_many(texts)) == [1, 1, 2]


def test_an_offer_is_found_among_many_of_its_name(extractor):
    texts = [f"Corvane Stock pot, {1 + number % 50} l, now ${number}" for number in range(150)]
    assert ecrf.Database(":memory:").add_many(extractor.extract_many(texts)) == [*range(1, 51)] * 3


def test_variants_in_doubt_are_not_compared_with_each_other(extractor, monkeypatch):
    compared, log_odds = [], Schema.log_odds
    monkeypatch.setattr(Schema, "log_odds", lambda *pair, **options: compared.append(1) or log_odds(*pair, **options))
    texts = [f"Corvane Stock pot, {1 + number % 4} l, now ${number}" for number in range(80)]
    assert ecrf.Database(":memory:").add_many(extractor.extract_many(texts)) == [1, 2, 3, 4] * 20
    assert len(compared) < len(texts) * 4 * 2 * MAX_SAMPLES  # at most twice with each sample of each size


def test_a_stored_kind_may_grow_but_not_change(extractor, offers):
    database, result, kind = ecrf.Database(":memory:"), extractor.extract(KETTLE), read_kind(offers / "offer.toml")
    database.add(result)
    grown = replace(kind, attributes={**kind.attributes, "colour": {}})
    database.add(replace(result, text="again", record=result.record | {"colour": ["red"]}, definition=grown))
    assert [each.record["colour"] for each in database.objects(kind=offers / "offer.toml")] == [["red"]]
    with pytest.raises(ecrf.EcrfError, match="other keys or matchers"):
        database.add(replace(result, definition=replace(kind, attributes={"brand": {"role": "key"}})))


@pytest.mark.parametrize(
    ("matcher", "value", "same", "other"),
    [
        ("text", "Café Noir", "cafe noir", "Café Blanc"),
        ("title", "A study of tea kettles", "A Study of Tea-Kettles", "A history of toast"),
        ("name", "Ada Oake", "Oake, Ada", "Ben Oake"),
        ("identifier", "555 0100", "555-0100", "555 0101"),
        ("number", "$1,299.50", "1.299,5 USD", "$1,299"),
        ("year", "May 1999", "1999", "2005"),
    ],
)
def test_each_matcher_serves_as_a_key(extractor, matcher, value, same, other):
    kind = ecrf.Kind(name="thing", attributes={"a": {"role": "key", "matcher": matcher}})
    assert build_schema(kind).columns == ("a",)
    blank = replace(extractor.extract(""), kind="thing", definition=kind)
    results = [replace(blank, text=text, record={"a": [text]}) for text in (value, same, other)]
    assert ecrf.Database(":memory:").add_many(results) == [1, 1, 2]


def test_a_slow_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_PATTERN_SECONDS", 0.05)
    kind = ecrf.Kind(name="a", attributes={"b": {"role": "key"}}, patterns={"slow": r"(a|aa)+$"})
    with pytest.raises(ecrf.EcrfError, match="the pattern 'slow' took over"):
        ecrf.train(kind, ecrf.Example("a" * 60 + "!", (ecrf.Span("b", 0, 60),)))


def test_a_label_that_the_kind_lacks_names_its_line(offers, tmp_path):
    (tmp_path / "corpus.txt").write_text("<Product>Pot</Product>\n<cost>$5</cost>\n")
    with pytest.raises(ecrf.EcrfError, match=r"corpus.txt:2: 'cost' is not an offer label.*add it to the kind"):
        ecrf.train(offers / "offer.toml", tmp_path / "corpus.txt")


def test_fifty_affiliations_teach_as_much_as_crfsuite_learns(data):
    runs = compare_with_peer(data, draws=3)
    for measure, floor in {"field F1": 66, "word F1": 68}.items():
        ours, peer = (sum(run[measure] for run in runs[side]) / 3 for side in ("ecrf", "python-crfsuite"))
        assert ours >= max(peer, floor)


def test_an_attribute_called_object_keeps_its_column():
    assert "".join(render_objects([], Options(columns=("object", "place")))).split() == ["_object,object,place"]
