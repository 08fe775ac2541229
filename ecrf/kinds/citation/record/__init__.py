"""Builds a reference's record, a CSL-JSON item, from its labelled spans.

Start at `build.build_record`, which hands each span to its label's reader in `fields`. The readers fill a `draft`.
Before that, `relabelling` corrects the labels of sections and pinpoints. `_plain_fields` stores the fields that need
no reader. The readers draw on `name_fields` and `people` (names and their roles), `date_fields`, `numbers` (volume,
pages, version) and `trimming` (punctuation at a field's edges). Unless one of the `marks` states the CSL type,
`item_type` chooses it. `settling` and `law` then move the values whose keys depend on the type. `carry_over`
completes a record that says "ibid." or "———" from the one before.

`_draft` defines the draft itself. `item_type` sees a record through `type_features`, and `_scores` sums their weights.

A little-known magazine may get the type of a newspaper or a journal, and a report with no genre or number that of a
book or a web page.
"""
