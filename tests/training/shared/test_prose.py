from random import Random

import pytest

from ecrf import Example, Span
from training.shared.prose import LANGUAGES, Writer, guess_language, surround

TEXT = "[12] Ines Varga, “Salt Roads” (Leeds, 1998), 14 ff."
VALUES = {"citation-number": "12", "author": "Ines Varga", "title": "Salt Roads", "date": "1998", "pages": "14 ff"}
EXAMPLE = Example(TEXT, tuple(Span(k, TEXT.index(v), TEXT.index(v) + len(v)) for k, v in VALUES.items()))


@pytest.mark.parametrize("language", [*LANGUAGES, None, "ja"])
def test_prose_leaves_every_labelled_value_whole_and_the_number_in_front(language):
    random = Random(0)
    examples = [surround(EXAMPLE, random, language) for _ in range(300)]
    for example in examples:
        assert {span.label: example.text[span.start : span.end] for span in example.spans} == VALUES
        assert example.text.startswith("[12] ")
        assert len(example.text) > len(TEXT)
        assert not set(example.text) & set("$<>{}|~#")
    assert len({example.text for example in examples}) > 150


def test_a_seed_gives_the_same_prose():
    assert Writer(Random(3), "de").write_sentences() == Writer(Random(3), "de").write_sentences()


def test_the_language_is_guessed_from_common_words():
    assert guess_language("Die Stadt und der Fluss") == "de"
    assert guess_language("Nature 12, 3") == "en"
