"""Proposes candidate tuples on a product's pages, and describes them by cues. Nothing here knows the factor graph.

Start at `observations.observe`. Each page becomes an `outline` of pieces of text, in which `blocks` finds informative
regions, `pairs` finds names printed with their values, and `chains` tokenises titles and bullets. `sources` groups
pages that are not independent. `cues` holds the cue tables and weights, `words` the units, and `lexicon` the seeds.
"""
