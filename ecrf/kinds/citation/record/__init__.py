"""Builds a reference's record, a CSL-JSON item, from its labelled spans.

Start at `build.build_record`, which hands each span to its label's reader in `fields`. The readers draw on `people`
(role words around names), `numbers` (volume, issue, pages, edition) and `trimming` (punctuation at a field's edges).
`item_type` then chooses the CSL type. `carry_over` completes a record that says "ibid." or "———" from the one before.
"""
