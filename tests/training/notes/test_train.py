from ecrf.kinds.citation.in_pdf.notes import model
from tests.training.works.test_train import EXAMPLES
from training.notes import train
from training.works.texts import Texts


def test_a_small_model_learns_from_invented_papers():
    samples = list(train.draw_samples(Texts([EXAMPLES], seed=0), 12))
    assert {label for _, labels in samples for label in labels} == set(range(len(model.LABELS)))
    assert train.evaluate(samples, train.train(samples))["starts"] > 90
