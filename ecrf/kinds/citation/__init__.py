"""The citation kind: finds the references in a text, a PDF or another document, and parses each into a CSL-JSON item.

Start at `tagger`, which puts together all that is needed to parse one reference:

    labels            the labels, and the mapping of other corpora's conventions onto them
    words, features   how a reference is cut into elements, and what the CRF sees of them
    record/           from labelled spans to the record
    ties/             from a short form to the full citation that it repeats

`kind` adds the finders of references, `in_text/`, `in_latex/`, `in_pdf/`, `in_manuscript/` and `in_html/`, the
splitter of those that cite several works, `works/`, and the rule for storing them. `model.ecrf` is the trained model,
and `replay_texts.txt` holds the sample references that limit forgetting when a user adjusts it.
"""
