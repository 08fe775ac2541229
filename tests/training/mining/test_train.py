from ecrf.mining.candidates.cues import WEIGHTS_FOLDER, prior_weights, read_weights
from training.mining.fitting import observe_products
from training.mining.train import START_FILE, fit_tuples

SHEET = [("Weight", "1.2 kg"), ("Power", "900 W"), ("Spout", "Steel"), ("Cord length", "80 cm")]


def test_the_starting_weights_name_the_same_cues_as_the_shipped_ones():
    assert list(read_weights(START_FILE)) == list(read_weights(WEIGHTS_FOLDER / "tuples.txt"))


def test_fitting_moves_the_weights_of_cues_but_not_of_links(tmp_path):
    (tmp_path / "products" / "lexicons").mkdir(parents=True)
    (tmp_path / "products" / "lexicons" / "kettle.txt").write_text("weight\npower\n", encoding="utf-8")
    labels = [{"feature": name, "value": value, "attr": name, "source": "spec"} for name, value in SHEET]
    labels.append({"feature": None, "value": "900 W", "attr": "Power", "source": "heading"})
    pages = []
    for tag, row in {"table": "<tr><td>{}</td><td>{}</td></tr>", "dl": "<dt>{}</dt><dd>{}</dd>"}.items():
        rows = "".join(row.format(*cells) for cells in SHEET)
        (tmp_path / tag).write_text(f"<h1>Oake kettle, 900 W</h1><{tag}>{rows}</{tag}>", encoding="utf-8")
        pages.append({"page": tag, "tuples": labels, "neutral": []})
    product = {"domain": "kettle", "pages": pages, "important": [{"attr": "Power"}]}
    start = read_weights(START_FILE)
    fitted = fit_tuples(observe_products(tmp_path, tmp_path, [product], prior_weights()), prior_weights())
    assert list(fitted) == list(start)
    assert {name.partition(".")[0] for name in start if fitted[name] != start[name]} == {
        *("pairing", "pair", "inside", "naming", "joining", "chain", "phrase")
    }
