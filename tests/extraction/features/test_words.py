import pytest

from ecrf.extraction.features import words as w


@pytest.mark.parametrize(
    ("word", "folded", "form"),
    [
        ("Müller", "muller", w.CAPITALISED),
        ("Sch¨olkopf", "scholkopf", w.CAPITALISED),
        ("grav- ity", "gravity", w.LOWER),
        ("ﬁeld", "field", w.LOWER),
        ("J", "j", w.INITIAL),
        ("JRR", "jrr", w.INITIALS),
        ("XIV", "xiv", w.ROMAN),
        ("McKay", "mckay", w.MIXED),
        ("1999", "1999", w.YEAR),
        ("3999", "3999", w.NUMBER),
        ("巻", "巻", w.UNCASED),
        ("10.5555/abc", "<doi>", w.LINK),
        ("https://example.org/a", "<url>", w.LINK),
        ("———", "<ditto>", w.UNCASED),
    ],
)
def test_a_word(word, folded, form):
    assert (w.fold_word(word), w.word_form(word)) == (folded, form)


def test_cue_classes_have_bits_in_their_order():
    cues = w.CueTable({"month": "may june", "verb": "may go", "noun": "peat"})
    assert (cues["verb"], cues.mask("month noun")) == (2, 5)
    assert [cues.look_up(word) for word in ("june", "may", "kelp")] == [1, 2, 0]
