import re
from pathlib import Path

import pytest


@pytest.fixture
def mislabelled():
    """One word of the corpus's 23, and one field of its 12, is tagged as no model would."""
    Path("wrong.txt").write_text(Path("corpus.txt").read_text().replace("<pages> 1-20. </pages>", "<url> 1-20. </url>"))


@pytest.mark.usefixtures("mislabelled")
def test_scores_as_json(ecrf):
    [scores] = ecrf("evaluate citation wrong.txt -f json").rows
    assert (scores["examples"], scores["wrong_examples"], scores["instance_accuracy"]) == (2, 1, 0.5)
    assert (scores["word_accuracy"], scores["field_f1"]) == pytest.approx((22 / 23, 11 / 12))
    assert scores["labels"]["pages"]["precision"] == 0.5
    [error] = scores["errors"]
    assert (error["origin"], error["expected"][-1]["label"], error["found"][-1]["label"]) == (
        "wrong.txt:2",
        "url",
        "pages",
    )


@pytest.mark.usefixtures("mislabelled")
def test_scores_as_a_table(ecrf):
    table = re.sub(" +", " ", ecrf("evaluate citation wrong.txt").out)
    for line in ("word accuracy 95.7%", "instance accuracy 50.0%", "field F1 91.7%", "pages 1 95.7 50.0 100.0 66.7 1"):
        assert line in table
    assert table.endswith("1-20.\n expected url: 1-20\n found pages: 1-20\n")
    assert "Worst" not in ecrf("evaluate citation wrong.txt --errors 0").out


def test_a_bad_corpus_does_not_stop_the_others(ecrf):
    done = ecrf("evaluate citation refs.txt corpus.txt -f json")
    assert done.failed(1, "refs.txt:1")
    assert done.rows[0]["examples"] == 2
    assert ecrf("evaluate citation refs.txt").out == ""


def test_a_label_that_is_only_part_of_words_has_no_word_scores(ecrf):
    ecrf("extract citation refs.txt -o own.xml")
    assert "\nissue 0 - - - - 2 100.0\n" in re.sub(" +", " ", ecrf("evaluate citation own.xml").out)
