"""Evidence: what a database knows about a block's elements, used both as features and as constraints.

There are three types: `emission` (the labels under which each word is stored), attribute match (`values`: phrases that
are a whole stored value) and record match (`records` and `alignment`: a stored record that the block describes). A
model's windows take a record match word by word, or by whole fields (`placement` and `fields`). The types share
`words`, and `gathering` combines them. They draw on confirmed values; `parses` adds what unconfirmed ones may say.
Start at `enhanced.py`; docs/method.md gives the method.

The weights for evidence have no effect without a database, or with an empty one, so one model serves in every case.
"""
