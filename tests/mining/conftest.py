import pytest

from ecrf.mining.agreement import gather_features
from ecrf.mining.attributes import Candidate, cluster_attributes
from ecrf.mining.candidates.cues import prior_weights
from ecrf.product_types import Mined, MinedTuple


def parse_candidate(page, piece, text):
    """Read "Section/Name=value" as a row, and a text with no "=" as a phrase of the title, or of a list after "*"."""
    name, is_row, value = text.rpartition("=")
    section, _, name = name.rpartition("/")
    role = "pair" if is_row else "bullet" if text[0] == "*" else "title"
    return Candidate(page, name, value.lstrip("*"), role, piece, 0, section)


@pytest.fixture
def make_product():
    """Return a function that clusters the tuples of some pages, each written as texts between bars."""

    def make(*pages):
        texts = [(page, piece, text) for page, line in enumerate(pages) for piece, text in enumerate(line.split(" | "))]
        candidates = [parse_candidate(*text) for text in texts]
        attributes = cluster_attributes(candidates, (), prior_weights()).tolist()
        tuples = {f"page{page}": () for page in range(len(pages))}
        for one, attribute in zip(candidates, attributes, strict=True):
            source = f"page{one.page}"
            fields = {"feature": one.name or None, "value": one.value, "section": one.section or None, "role": one.role}
            row = MinedTuple(source=source, attribute=str(attribute), confidence=1, important=False, **fields)
            tuples[source] += (row,)
        features = gather_features(tuples, dict.fromkeys(map(str, attributes)), {})
        return Mined(tuples=tuples, features=features, titles={}, failures={}, duplicates={}, converged=True)

    return make
