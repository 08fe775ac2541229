"""Ties short forms, such as "Ibid., 45" and "Thompson, Making, 9", to the full citations before them.

`screening` passes over full citations. `forms` takes a short form apart, by the words that `cues` lists. `works`
and `passed_over` remember what a source has cited, and find the candidates. `conflicts` rules some out, `features`
describes the rest, `model` weighs them, and `records` builds the outcome. `history` runs these steps on each result.
`python -m training.ties` fits weights.json.

A short form is not tied if it uses an acronym that its full citation does not print. A bare family name with part of an
earlier title ("Marx, Capital.") may be tied even in a bibliography. A work that is cited in full twice gives two
entries.
"""
