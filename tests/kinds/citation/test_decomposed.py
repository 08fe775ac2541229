import random
import textwrap
from unicodedata import normalize

import pytest

import ecrf

PARTS = [
    ["Lefèvre, É.", "Å. Sjöberg et Ö. Çelik,", "김민준, 이서연.", "やまだ じろう.", "Nguyễn, V. Ạ.", "Зайцев, Й."],
    ["Études sur la marée.", "« Über Flüsse »,", "갯벌의 역사.", "「データとグラフ」"],
    ["Revue d'écologie, 12(3), 4-9,", "2e éd. Genève: Éditions du Léman,", "한국해양학회지, 3,", "Thèse, Orléans,"],
    ["1998.", "août 2004.", "2011. Consulté le 3 février 2020. https://example.org/a"],
]


def make_references(count):
    chance = random.Random(0)
    return [" ".join(map(chance.choice, PARTS)) for _ in range(count)]


def describe(results):
    return [
        (r.record, r.confidence, [(s.label, normalize("NFC", r.text[s.start : s.end]), s.confidence) for s in r.spans])
        for r in results
    ]


def test_a_decomposed_reference_parses_as_its_composed_form():
    parser, texts = ecrf.load("citation"), make_references(200)
    assert describe(parser.extract_many(normalize("NFD", t) for t in texts)) == describe(parser.extract_many(texts))


@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
@pytest.mark.parametrize("width", [40, 70, 500])
def test_a_decomposed_list_parses_as_its_composed_form(width):
    parser, text = ecrf.load("citation"), "\n".join(textwrap.fill(each, width) for each in make_references(60))
    assert describe(parser.extract_text(normalize("NFD", text))) == describe(parser.extract_text(text))
