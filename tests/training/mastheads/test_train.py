from random import Random

from ecrf.datatypes import Block
from ecrf.kinds.header.masthead.tagger import load_tagger
from training.mastheads.real import RealPage, label_real_page

TEXT = "Garden Ecology 14 (2019) 211-219\n\nOn Moths and Lamps\n\nAnn Oake\n\nThe data are at doi:10.5555/data.9"


def label(**known):
    example = label_real_page(load_tagger(), RealPage(Block(TEXT), "test", **known), Random(0)).example
    return {span.label: TEXT[span.start : span.end] for span in example.spans}


def test_a_real_page_is_labelled_within_what_is_known_of_it():
    assert label().items() >= {"container": "Garden Ecology", "volume": "14"}.items()
    assert "identifier" not in label()
    assert "volume" not in label(outside=[(0, 32)])
    assert label(inside=[(len(TEXT) - 14, len(TEXT))])["identifier"].endswith("10.5555/data.9")


def test_an_articles_metadata_rules_out_other_values():
    values = {"container": "Garden Ecology", "year": "2019", "issue": None, "pages": "211-219", "doi": None}
    assert label(values=values | {"volume": "14", "not_printed": []})["volume"] == "14"
    assert "volume" not in label(values=values | {"volume": "77", "not_printed": []})
