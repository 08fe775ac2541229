"""The recipes for the lexicon and the weights with which records are matched.

Start at train.py. papers.py, people.py and roles.py each gather labelled pairs, and fitting.py fits a model to them.
"""
