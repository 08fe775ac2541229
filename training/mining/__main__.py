"""Fits all the weights of mining, each file on top of those before it: python -m training.mining DATA"""

from ecrf.mining.candidates.cues import prior_weights
from training.mining import alignment, importance, train
from training.mining.arguments import parse_data_folder

if __name__ == "__main__":
    data = parse_data_folder("training.mining", __doc__)
    for recipe in (train, alignment, importance):
        recipe.main(data)
        prior_weights.cache_clear()
