"""The pipeline that every kind shares: block -> elements -> features -> states -> spans -> record.

Start at `kind.py`, whose `KindSpec` lists all that a kind supplies, and then `model.py`, which runs the pipeline.

- `blocks` checks a caller's block, and `elements` cuts blocks into tokens.
- `features/` describes each element, and `evidence/` adds what a database knows about it.
- `states` maps fields to the CRF's states and back, and `constraints` restricts decoding.
- `corrections` keeps the labels that a person gave.
- `examples`, `training` and `metrics` read labelled examples, fit a model and score it.
- `adjusting` trains on top of a base, whose `additions` may be `new_labels` and `signs`. `model_file` stores a model.
- `parts` divides a block that describes several objects, and `repeats` completes one that points back to another.
- `stated` holds the values that a document gives apart from a block's text.
- `columnar` makes a batch of results at once. `_tokens`, `_partition` and `_spans` are compiled loops over a batch.
"""
