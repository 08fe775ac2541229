"""The recipe for the citation model.

Start at train.py. conventions.py makes the corpora's labels agree, windows.py lists the features that each CRF sees,
and evidence.py learns the weights for database evidence.
"""
