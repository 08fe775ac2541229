import numpy as np

from ecrf import Example, Span
from ecrf.kinds.citation.in_text import model
from ecrf.kinds.citation.in_text.lines import nonblank_lines
from training.lists import train
from training.lists.layouts import Layouts, Reference
from training.works.texts import Texts

NAMES = ["Adler", "Baines", "Corwin", "Devlin", "Egan", "Frost"]
TITLE = "Bread and ovens in the towns of the north"
REFERENCES = [
    Reference(f"{name}, R. ({year}). {TITLE}. Food History, 3(1), 1–20.", len(name) + 4, name, TITLE)
    for year, name in enumerate(NAMES * 5, 1980)
]
# Floors on the F1 of exactly right blocks. `python -m training.lists DATA --measure-only` takes a larger sample.
FLOORS = {
    "all": 0.97,
    "wrapped, plain": 0.96,
    "notes": 0.93,
}


def test_labels_follow_a_reference_across_a_page_number_and_note_its_year():
    roles = ["heading", "begin", "begin", "continue", "furniture", "continue", "stray"]
    labels = train.gold_labels(roles, np.array([0, 1, 0, 1, 0, 1, 0]))
    assert [model.LABELS[label] for label in labels] == [
        *("heading", "only", "first-undated", "middle-dated", "furniture", "last-after-date", "stray")
    ]


def make_layouts(seed):
    examples = [Example(reference.text, (Span("author", 0, reference.author_end),)) for reference in REFERENCES]
    return Layouts([REFERENCES], Texts([examples], seed=seed), seed)


def test_the_later_lines_of_a_run_on_paragraph_have_their_own_label():
    labels = train.gold_labels(["begin", "run-on", "run-on"], np.array([1, 1, 0]))
    assert [model.LABELS[label] for label in labels] == ["first-dated", "run-on", "run-on"]


def test_drawing_is_repeatable():
    first, again, other = (
        [generator.draw() for _ in range(30)] for generator in (make_layouts(seed) for seed in (1, 1, 2))
    )
    assert first == again != other


def test_a_small_model_learns_and_is_read_back(tmp_path):
    trained = train.train(make_layouts(0), 60, train.build_vocabulary(REFERENCES))
    trained.write(tmp_path / "lines.ecrf")
    lines = list(nonblank_lines(enumerate(["References", *(reference.text for reference in REFERENCES[:4])], 1)))
    labels = model.load_line_model(tmp_path / "lines.ecrf").label(lines)
    assert labels.tolist() == [model.HEADING, *[model.ONLY] * 4]


def test_accuracy_on_sources_left_out_of_training(data):
    scores = train.evaluate(train.load_held_out(data), 800)
    assert {layout: scores[layout][1] for layout, floor in FLOORS.items() if scores[layout][1] < floor} == {}
