"""The pipeline that every kind shares: block -> elements -> features -> states -> spans -> record.

Start at `kind.py`, whose `KindSpec` lists all that a kind supplies, and then `model.py`, which runs the pipeline.

- `blocks` checks a caller's block, and `elements` cuts blocks into tokens.
- `features/` describes each element, and `evidence/` adds what a database knows about it.
- `states` maps fields to the CRF's states and back, and `constraints` restricts decoding.
- `corrections` keeps the labels that a person gave.
- `examples`, `training` and `metrics` read labelled examples, fit a model and score it.
"""
