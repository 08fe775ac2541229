from ecrf.mining.candidates.cues import WEIGHTS_FOLDER, prior_weights, read_weights
from training.mining.alignment import START_FILE, fit_alignment
from training.mining.importance import observe_invented
from training.mining.invented.products import invent_products


def test_fitting_gives_the_shipped_cues_and_moves_both_models():
    products = [product | {"domain": "goods"} for product in invent_products("fitted", 6)]
    start, fitted = (
        read_weights(START_FILE),
        fit_alignment(observe_invented(products, prior_weights()), prior_weights()),
    )
    assert list(fitted) == list(start) == list(read_weights(WEIGHTS_FOLDER / "alignment.txt"))
    assert {name.partition(".")[0] for name in start if fitted[name] != start[name]} == {"same", "across"}
