"""The recipe for the homepage model.

Start at train.py. pages.py labels the real pages, and layouts.py invents more from the people of facts.py. evidence.py
learns the weights for database evidence.
"""
