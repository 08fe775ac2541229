"""The recipe of the product model and of its weights for choosing. Start at `train`.

`real` reads the saved pages and their labels, and `labelling` finds a page's known values in its block. `invented`
writes pages in many layouts, from the parts in `shops`, `offers` and `markup`. `emptying` makes real pages that
show no product, and `choosing` fits the second stage.
"""
