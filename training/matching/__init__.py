"""The recipe for the weights with which papers are matched.

Start at train.py. data.py reads the labelled pairs, and noise.py invents more from DBLP's records.
"""
