"""Training of the section model, which finds the reference lists among a manuscript's other text.

Start with `train`. `sections` puts the labelled sections together.
"""
