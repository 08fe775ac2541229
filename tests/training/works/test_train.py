from benchmarks.accuracy import works as benchmark
from ecrf import Example, Span
from ecrf.kinds.citation.works.find import find_works
from ecrf.kinds.citation.works.model import load_splitter, tokenise
from training.works import train
from training.works.citing import Citation, read_citation
from training.works.texts import LAYOUTS, Text, Texts

# Floors on the share of texts whose results are right. The job accuracy.works takes a larger sample.
FLOORS = {"single": 99, "lookalike": 97, "item": 92, "paragraph": 84, "footnote": 88, "prose": 97}


def make_example(name, year):
    fields = {"author": f"{name}, R.", "date": str(year), "title": "Bread and ovens", "container": "Food History"}
    text = "{author} ({date}). {title}. {container}, 3, 1–20.".format(**fields)
    return Example(text, tuple(Span(k, text.index(v), text.index(v) + len(v)) for k, v in fields.items()))


EXAMPLES = [make_example(name, year) for year, name in enumerate(["Adler", "Baines", "Corwin", "Devlin"] * 5, 1980)]


def test_a_citation_loses_its_number_and_keeps_its_opening_quote():
    text = "[3] “Ovens,” Food History"
    example = Example(text, (Span("citation-number", 1, 2), Span("title", 5, 10), Span("container", 13, 25)))
    assert read_citation(example).pieces == (("“Ovens,” ", "title"), ("Food History", "source"))


def test_states_follow_a_citation_and_note_its_year():
    full = Citation((("Adler ", "names"), ("1990 ", "source"), ("Bread and ovens", "title")))
    text = Text("footnote", ["But see ", full, "; ", Citation((("ibid.", "short"),)), " Enough."])
    words = tokenise([text.text])
    assert train.label_words(text, words.middle.tolist(), [word == "1990" for word in words.texts]) == [
        *("prose", "signal", "open-names", "source-dated", "title-dated", "title-dated", "close", "only", "prose")
    ]


def test_drawing_is_repeatable_and_covers_every_layout():
    first, again, other = ([t.draw() for _ in range(150)] for t in (Texts([EXAMPLES], seed=s) for s in (1, 1, 2)))
    assert first == again != other
    assert {text.layout for text in first} == set(LAYOUTS)


def test_a_small_model_learns_and_is_read_back(tmp_path):
    train.train(Texts([EXAMPLES], seed=0), 300, train.load_lexicon()).write(tmp_path / "works.ecrf")
    wanted = [example.text for example in EXAMPLES[:3]]
    text = " ".join(wanted)
    [parts] = find_works([text], load_splitter(tmp_path / "works.ecrf"))
    assert [text[part.start : part.end] for part in parts] == wanted


def test_accuracy_on_references_left_out_of_training(data):
    corpora = benchmark.read_held_out(data, "dev")
    assert benchmark.count_splits(corpora["lists"])["split (%)"] <= 0.2
    scores = {
        name: row["results right (%)"] for name, row in benchmark.score_layouts([*corpora.values()], 1500).items()
    }
    assert {layout: scores[layout] for layout, floor in FLOORS.items() if scores[layout] < floor} == {}
