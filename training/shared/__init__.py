"""Code that several recipes use.

- sources: the citations and DBLP records that a shipped model may learn from. Start here.
- rendering/: invented references with exact labels.
- lexicon: the word counts that models carry.
- partial: training on pages that are only partly labelled.
- ensemble: summing several CRFs into one.
- evidence: adding weights for database evidence to a trained model.
"""
