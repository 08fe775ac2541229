from ecrf._core import Transitions
from ecrf.crf._features import FeatureReader
from ecrf.crf._weights import WeightTable

def tag_features(
    features: FeatureReader, table: WeightTable, transitions: Transitions, labels: tuple[str, ...]
) -> list[list[str]] | None: ...
