"""The chain CRF on arrays. `ecrf.CRF`, in `estimator`, is the same engine on dicts and label strings."""

from ecrf.crf._hashing import hash_strings
from ecrf.crf.chain import Chain
from ecrf.crf.sequences import Sequences
from ecrf.crf.training import Progress, train_chain

__all__ = ["Chain", "Progress", "Sequences", "hash_strings", "train_chain"]
