import pytest

pytest.importorskip("sklearn")

from ecrf.text.names.model import N_LETTER_WEIGHTS, NameModel
from training.names.lexicon import build_lexicon, pack_model
from training.names.sources import Sources


def test_a_packed_lexicon_gives_each_word_its_uses():
    people = [
        (given, family) for given in ("Cara", "Ben", "Ida", "Tom") for family in ("Oake", "Ferro", "Baker", "Żak")
    ]
    sources = Sources(people=people, words={"en": ["peat"]}, english={"baker", "peat"}, places={"en": ["Fenby"]})
    model = NameModel(pack_model(build_lexicon(sources), bytes(N_LETTER_WEIGHTS), {}))
    words = ["cara", "zak", "baker", "peat", "fenby", "council", "unseen"]
    assert list(map(model.lexicon.look_up, words)) == ["G-", "F-", "Fw", "-W", "-p", "-O", None]
