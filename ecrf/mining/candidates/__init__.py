"""Proposes candidate tuples on a product's pages, and describes them by cues. Nothing here knows the factor graph.

Start at `prepared.prepare_page`. A page's `elements` give an `outline` of pieces of text, in which `blocks` finds
informative regions, `pairs` finds names printed with their values, and `lists` finds titles and bullets. `pair_cues`
and `ratings` describe the pairs, `markup` adds those of schema.org, and `summary` keeps what a crawl needs.

`observations.observe` then joins one product's pages: `chains` tokenises their lines, and `sources` groups those that
are not independent. `cues` holds the cue tables and weights, `words` the word lists, and `lexicon` the seeds.
"""
