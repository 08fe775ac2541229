import random

import pytest

import ecrf
from ecrf.extraction.elements import tokenise_words
from ecrf.extraction.signs import Sign, tokenise_with_signs

SUM = ecrf.Kind(name="sum", attributes={"term": {"role": "key"}, "sign": {}})
PAIRS = [("salt", "sand"), ("peat", "clay"), ("reed", "sedge"), ("oak", "ash")]


def write(folder, lines):
    (folder / "corpus.txt").write_text("\n".join(lines), encoding="utf-8")
    return folder / "corpus.txt"


@pytest.mark.parametrize("space", [" ", ""])
@pytest.mark.parametrize("sign", ["&", "—", "€", "/", "<=", ",", "→"])
def test_a_users_kind_learns_a_sign(tmp_path, sign, space):
    lines = [f"<term>{a}</term>{space}<sign>{sign}</sign>{space}<term>{b}</term>" for a, b in PAIRS]
    ecrf.train(SUM, write(tmp_path, lines)).save(tmp_path / "model")
    record = ecrf.load(tmp_path / "model").extract(f"elm{space}{sign}{space}yew").record
    assert record == {"term": ["elm", "yew"], "sign": [sign]}


@pytest.mark.parametrize(("sign", "label"), [("&", "flag"), ("%", "flag"), ("—", "note")])
def test_a_shipped_model_learns_a_sign_and_reads_the_rest_as_before(tmp_path, sign, label):
    lines = [
        f"<author>Reed, A.</author> <title>On {a}</title>. <date>1990</date>. <{label}>{sign}</{label}>"
        for a, _ in PAIRS
    ]
    parser = ecrf.train("citation", write(tmp_path, lines), base="citation")
    assert parser.extract(f"Quill, B. On tides. 2004. {sign}").record["custom"] == {label: sign}
    article = "Oake, P., & Ray, L. (2004). Peat and its uses. Journal of Soil, 12(3), 45—67."
    assert parser.extract(article).record == ecrf.load("citation").extract(article).record


def test_a_value_that_cannot_be_learnt_is_reported(tmp_path):
    corpus = write(tmp_path, ["<author>Reed, Ann</author><note>;</note> <title>On salt</title>"])
    with pytest.warns(ecrf.EcrfWarning, match="corpus.txt:1: the note ';' is only punctuation"):
        ecrf.train("citation", corpus)


def test_pieces_add_up_and_keep_every_word():
    chance, signs = random.Random(0), (Sign("&", True), Sign("-", False), Sign("->", False))
    assert tokenise_with_signs(tokenise_words, signs, ecrf.Block("a&b-c -> d"))[1::2] == ["a", "&", "b", "c", "->", "d"]
    for _ in range(500):
        block = ecrf.Block("".join(chance.choices("ab1 &->.", k=10)))
        pieces = tokenise_with_signs(tokenise_words, signs, block)
        assert "".join(pieces) == block.text
        assert [text for text in pieces[1::2] if text not in ("&", "-", "->")] == tokenise_words(block)[1::2]


@pytest.mark.parametrize("sign", ["%", "+", "?"])
def test_a_sign_is_not_also_taken_into_the_value_before_it(sign):
    examples = [ecrf.Example(f"{n}{sign}", (ecrf.Span("term", 0, 2), ecrf.Span("sign", 2, 3))) for n in (10, 25, 70)]
    assert ecrf.train(SUM, examples).extract(f"33{sign}").record == {"term": ["33"], "sign": [sign]}
