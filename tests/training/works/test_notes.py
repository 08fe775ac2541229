from ecrf import Example, Span
from training.works.notes import Notes
from training.works.texts import Texts

EXAMPLES = [Example("Adler, R. Bread and ovens of the north.", (Span("author", 0, 9), Span("title", 10, 38)))]


def test_drawing_is_repeatable_and_many_notes_cite_nothing():
    generators = (Notes(Texts([EXAMPLES], seed=1), ["It was a dry year."]) for _ in range(2))
    first, again = ([notes.draw() for _ in range(300)] for notes in generators)
    assert first == again
    assert 30 < sum(not note.list_extents() for note in first) < 100
