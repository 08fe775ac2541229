"""The recipe for the citation model.

Start at train.py. conventions.py makes the corpora's labels agree, examples.py chooses and varies the examples,
lexicon.py counts their words, and windows.py says which features each one shows. evidence.py learns the weights for
database evidence, against the simulated libraries of libraries.py.
"""
