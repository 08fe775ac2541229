"""Fits all the weights of mining, each file on top of those before it: python -m training.mining DATA"""

from ecrf.mining.candidates.cues import prior_weights
from training.mining import alignment, importance, train

if __name__ == "__main__":
    for recipe in (train, alignment, importance):
        recipe.main()
        prior_weights.cache_clear()
