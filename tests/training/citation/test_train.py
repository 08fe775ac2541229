from benchmarks.accuracy.citations import rows_in_split, tally_sets
from ecrf import Extractor
from ecrf.extraction.model_file import save_model
from training.citation.train import train_model
from training.shared.lexicon import count_dblp
from training.shared.sources import read_citations, read_shippable_citations
from training.shared.stochastic import Schedule

RECORD = {"type": "inproceedings", "title": "Sorting tides", "authors": ["Cara Oake"], "venue": "WHS", "year": 1999}


def test_the_recipe_learns_and_repeats_itself_on_a_sample(data, tmp_path):
    rows, known = read_shippable_citations(data)[::30], [count_dblp([RECORD])]
    for name in ("first", "again"):
        model = train_model(rows, [], known, Schedule(batch_size=32))
        save_model(model, tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert tally_sets(Extractor(model), rows_in_split(read_citations(data), "dev"))["all"].f1 >= 80
