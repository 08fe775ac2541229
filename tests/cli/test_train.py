import os
from pathlib import Path

import pytest


def test_a_model_from_nothing_learns_its_corpus(ecrf):
    done = ecrf("train citation corpus.txt -o my.ecrf --c1 0 --c2 0.01 --max-iterations 50 -j 2")
    assert (done.status, done.out, done.errors[0]) == (0, "", "Trained on 2 examples and wrote my.ecrf.")
    assert "--base citation" in done.errors[1]
    assert ecrf("evaluate my.ecrf corpus.txt -f json").rows[0]["field_f1"] == 1


def test_export_correct_and_train_on_top(ecrf):
    def labels(model):
        return [span["label"] for span in ecrf(f"extract {model} refs.txt").rows[0]["spans"]]

    before = labels("citation")
    assert "container" in before
    ecrf("extract citation refs.txt refs.txt refs.txt refs.txt -o fix.xml")
    Path("fix.xml").write_bytes(Path("fix.xml").read_bytes().replace(b"container>", b"series>"))
    assert ecrf("train citation fix.xml --base citation -o my.ecrf").status == 0
    assert labels("my.ecrf") == [label.replace("container", "series") for label in before]
    assert ecrf("train citation fix.xml --base my.ecrf -o my.ecrf").status == 0


def test_each_bad_corpus_is_named_and_no_model_is_written(ecrf):
    Path("open.txt").write_text("<title> A </title>\n<title> B </date>")
    Path("label.txt").write_text("<colour> Red </colour>")
    Path("bare.jsonl").write_text('{"text": "A", "spans": []}')
    done = ecrf("train citation open.txt corpus.txt label.txt bare.jsonl -o my.ecrf")
    assert done.status == 1
    assert [line.split()[2] for line in done.errors] == ["open.txt:2:", "label.txt:1:", "bare.jsonl:"]
    assert not os.path.exists("my.ecrf")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("citation corpus.txt", 2, "--output"),
        ("citation -o m", 2, "CORPUS"),
        ("recipe corpus.txt -o m", 2, "no kind 'recipe'"),
        ("citation corpus.txt -o corpus.txt", 2, "both an input and the output"),
        ("citation -o refs.txt corpus.txt", 2, "not a model's"),  # as a shell expands `-o *.txt`
        ("citation corpus.txt -o offer.toml", 2, "not a model's"),
        ("citation corpus.txt -o m --c1 nan", 2, "--c1"),
        ("citation corpus.txt -o m --c2 -1", 2, "--c2"),
        ("citation corpus.txt -o m --base absent", 2, "absent"),
        ("citation corpus.txt -o m --base refs.txt", 1, "refs.txt"),
        ("citation absent.txt -o absent/m", 1, "cannot write"),  # before any corpus is read
    ],
)
def test_wrong_arguments(ecrf, arguments, status, words):
    assert ecrf(f"train {arguments}").failed(status, words)


def test_added_labels_are_named_and_a_slip_is_refused(ecrf):
    Path("new.txt").write_text("<name>Ann Reed</name>, <pronouns>she/her</pronouns>")
    assert ecrf("train homepage new.txt --base homepage -o my.ecrf").errors[-1] == "Added 1 label: pronouns."
    Path("slip.txt").write_text("<nmae>Ann Reed</nmae>")
    done = ecrf("train homepage slip.txt --base homepage -o other.ecrf")
    assert done.status == 1
    assert "slip.txt:1: 'nmae' looks like a slip for 'name'" in done.errors[0]
