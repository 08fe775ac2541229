"""Training of the line model, which splits pasted lists into references.

Start with `train`. The model learns from synthetic lists of real and rendered references: `layouts` draws the lists,
and `text` invents the other text around them. Notes and terse references come from `training.works`.
"""
