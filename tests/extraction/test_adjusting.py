import pytest

import ecrf
from ecrf.crf import Chain
from ecrf.extraction.model import Model

# The base is sure that this is a journal's name.
TEXT = "Oake, P. (2004). Peat and its uses. Journal of Soil Science, 12(3), 45-67."


def contradict(base):
    spans = base.extract(TEXT).spans
    assert "container" in [span.label for span in spans]
    return ecrf.Example(TEXT, tuple(s._replace(label="series") if s.label == "container" else s for s in spans))


@pytest.mark.parametrize("scale", [1, 2])
def test_one_example_overrules_even_a_very_sure_base(scale):
    shipped = ecrf.load("citation")._model
    arrays = shipped.chain.to_arrays()
    chain = Chain(shipped.chain.labels, arrays | {name: arrays[name] * scale for name in ("weights", "transitions")})
    base = ecrf.Extractor(Model(shipped.kind, chain, shipped.featuriser.windows, shipped.featuriser.lexicon))
    example = contradict(base)
    assert ecrf.evaluate(ecrf.train("citation", example, base=base), example).whole_records == 1


def test_an_adjusted_model_is_hardly_larger_than_its_base(tmp_path):
    base = ecrf.load("citation")
    base.save(tmp_path / "base")
    ecrf.train("citation", contradict(base), base=base).save(tmp_path / "adjusted")
    assert (tmp_path / "adjusted").stat().st_size < 1.05 * (tmp_path / "base").stat().st_size


def test_confirming_a_label_leaves_the_model_as_doubtful_of_other_texts_as_it_was():
    base = ecrf.load("citation")
    adjusted = ecrf.train("citation", ecrf.Example(TEXT, base.extract(TEXT).spans), base=base)
    texts = base._model.kind.replay_texts()
    before, after = (sum(each.confidence for each in model.extract_many(texts)) for model in (base, adjusted))
    assert abs(after - before) < 0.02 * len(texts)
