"""Judges which features are important: those that a page makes prominent, and that other pages confirm.

Start at `assessment`, which sums up for each attribute what `prominence` finds for each candidate.
"""
