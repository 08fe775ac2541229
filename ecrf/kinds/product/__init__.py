"""The product kind: reads a shop's page into an offer, with the product's name, brand, codes, price and availability.

Start at `kind`, which puts the other files together, or at `reading` for a page that is already parsed:

    blocks                the page's one block: `markup` gives lines for its markup, `lines` chooses the printed ones,
                          and `hints` says where each stands in the tree
    words, survey         the elements, cue phrases and amounts of a block
    features, amounts     what the CRF, `model.ecrf`, sees of them
    candidates, subject   the values that the CRF finds possible, and the signs that the page shows a single product
    choice                the second stage, `choice_weights.json`, which weighs both and keeps one value for each field
    record, values        from the chosen spans to standard forms

extruct is not used, since it would parse each page again and is slow to import. Nor is price-parser, which gives one
amount for a string, without its place or an ISO code.

In doubt, a page is taken for a product. On a page without markup, a "Sold out" that a missing style sheet would have
hidden can be taken as true.
"""
