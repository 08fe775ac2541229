"""Feature extraction: from elements to the CRF's feature keys and scores.

Start at `templates.py`, which explains templates, columns and windows. The other modules are the parts from which a
kind builds its features:

- `words`: templates of one word or gap, and tables of cue words.
- `context`: array helpers for phrases, and for counts and distances within a block.
- `lexicon`: the word counts that a model carries. `emissions` turns them into columns about names.
- `visual`: columns for looks and positions on the page.

`_tables` looks a batch's words up, and `_windows` turns the columns into keys and scores.
"""
