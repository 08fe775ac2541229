"""Code that several recipes use.

- sources: the citations and DBLP records that a shipped model may learn from. Start here.
- rendering/: invented references with exact labels.
- prose/: the signals and sentences that surround citations in footnotes.
- lexicon: the word counts that models carry.
- partial: training on pages that are only partly labelled.
- stochastic: fitting a CRF with features hidden at random.
- offsets: fitting weights on top of fixed scores.
- ensemble: summing several CRFs into one.
- evidence: adding weights for database evidence to a trained model.
"""
