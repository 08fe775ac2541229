"""The CRF engine: a linear-chain CRF on flat arrays, and in `graph` general factor graphs.

Start with `sequences` (the input) and `chain` (a trained model, and inference with it). `training` fits a chain: it
numbers the weights in `problem`, then runs `lbfgs` on `likelihood`, which `preconditioning` speeds up, or `perceptron`.
`estimator` wraps all this as `ecrf.CRF`, which takes feature dicts (`features`), `constraints` and `options` (kept by
`parameters`), holds a `named_chain` and returns `predictions`. `model_file` stores models, and `crfsuite/` has
CRFsuite's own file. `threads` shares training among cores, and `sparse_transitions` speeds up forward-backward. The
inner loops are in the .pyx files here, `ecrf._core` and `ecrf/_kernels/`.

The terms are CRFsuite's. An attribute is a named property of a token, such as "word:cat", and its key is the hash of
that name. A state weight joins an attribute to a label, and a transition weight joins a label to the next. Shapes use N
for tokens, S for sequences, L for labels, A for attributes and nnz for the occurrences of attributes.
"""

from ecrf.crf._hashing import hash_strings
from ecrf.crf.chain import Chain
from ecrf.crf.sequences import Sequences
from ecrf.crf.training import Progress, train_chain

__all__ = ["Chain", "Progress", "Sequences", "hash_strings", "train_chain"]
