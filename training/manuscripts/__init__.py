"""Training of the section model, which finds the reference lists among a manuscript's other text.

Start with `train`. `sections` puts the labelled sections together. The model sees what the citation and list models
make of each line, so refit it after either.
"""
