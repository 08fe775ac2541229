"""A TOML kind compared with python-crfsuite, both trained on 50 of GROBID's affiliation strings.

The files are split into three pools, so that no paper is in two. The 50 are drawn from the first. Both sides' features
and penalties were chosen on 500 strings of the second, and 500 of the third are reported.
"""

import random
import re
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.formats.corpora.pieces import Piece, join_pieces

AFFILIATIONS = "headers/corpora/grobid_affiliations_names.tar.xz"
LABELS = (
    *("institution", "department", "laboratory", "marker", "addrLine", "postBox", "postCode", "settlement"),
    *("region", "country"),
)
KIND = 'name = "affiliation"\n[attributes]\ninstitution = { role = "key" }\n' + " = {}\n".join([*LABELS[1:], ""])
DRAWS, LEARNT, SCORED = 5, 50, 500
PEER_PENALTIES = {"c1": 0.02, "c2": 0.02}
_TOKEN = re.compile(r"\w+|[^\w\s]")
Spans = Sequence[Sequence[ecrf.Span]]


def _pieces(element: ElementTree.Element) -> Iterator[Piece]:
    name = element.get("type") if element.tag.endswith("orgName") else element.tag.rpartition("}")[2]
    if name in LABELS:
        yield name, "".join(element.itertext())
        return
    yield None, element.text or ""
    for child in element:
        yield from _pieces(child)
        yield None, child.tail or ""


def read_pools(data: Path) -> list[list[ecrf.Example]]:
    """Read the training, development and test pools. No string occurs twice."""
    with tarfile.open(data / AFFILIATIONS) as archive:
        wanted = (member for member in archive if member.isfile() and "affiliation-address" in member.name)
        files = sorted((member.name, archive.extractfile(member).read()) for member in wanted)
    random.Random(0).shuffle(files)
    pools, seen = [[], [], []], set()
    for number, (name, content) in enumerate(files):
        for element in ElementTree.fromstring(content).iterfind(".//{*}affiliation"):
            example = join_pieces(list(_pieces(element)), name)
            if example.spans and example.text not in seen:
                seen.add(example.text)
                pools[number % 3].append(example)
    return [pools[0], *(random.Random(0).sample(pool, SCORED) for pool in pools[1:])]


def label_with_ecrf(train: Sequence[ecrf.Example], test: Sequence[ecrf.Example], folder: Path) -> Spans:
    (folder / "affiliation.toml").write_text(KIND)
    extractor = ecrf.train(folder / "affiliation.toml", train)
    return [result.spans for result in extractor.extract_many(example.text for example in test)]


def _word_features(text: str) -> list[list[str]]:
    """Describe each word by its affixes, shapes, neighbours and position, and the ends of its comma-separated part."""
    words = _TOKEN.findall(text)
    shapes = [re.sub(r"\d", "0", re.sub("[a-zß-ÿ]", "a", re.sub("[A-Z]", "A", word))) for word in words]
    short = [re.sub(r"(.)\1+", r"\1", shape) for shape in shapes]
    commas = [-1, *(index for index, word in enumerate(words) if word in ",;"), len(words)]
    rows = []
    for index, word in enumerate(map(str.lower, words)):
        before, after = max(c for c in commas if c < index), min(c for c in commas if c >= index)
        row = [
            "bias",
            f"w={word}",
            f"shape={shapes[index][:6]}",
            f"short={short[index]}",
            f"place={5 * index // len(words)}",
        ]
        row += [f"p{n}={word[:n]}" for n in (2, 3, 4)] + [f"s{n}={word[-n:]}" for n in (2, 3, 4)]
        row += [f"first={words[before + 1].lower()}", f"last={words[after - 1].lower()}"]
        row += [f"parts after={min(sum(c > index for c in commas), 4)}", f"parts before={min(commas.index(before), 3)}"]
        for offset in (-2, -1, 1, 2):
            if 0 <= index + offset < len(words):
                row += [f"w{offset}={words[index + offset].lower()}", f"short{offset}={short[index + offset]}"]
            else:
                row.append(f"edge{offset}")
        rows.append(row)
    return rows


def label_with_crfsuite(train: Sequence[ecrf.Example], test: Sequence[ecrf.Example], folder: Path) -> Spans:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(verbose=False)
    for example in train:
        tags = [
            next((f"{'BI'[at > s.start]}-{s.label}" for s in example.spans if s.start <= at < s.end), "O")
            for at in (token.start() for token in _TOKEN.finditer(example.text))
        ]
        trainer.append(_word_features(example.text), tags)
    trainer.set_params(PEER_PENALTIES | {"max_iterations": 200, "feature.possible_transitions": True})
    trainer.train(str(folder / "peer"))
    tagger, found = pycrfsuite.Tagger(), []
    tagger.open(str(folder / "peer"))
    for example in test:
        spans, previous = [], "O"
        for token, tag in zip(_TOKEN.finditer(example.text), tagger.tag(_word_features(example.text)), strict=True):
            if tag[0] == "I" and tag[2:] == previous[2:]:
                spans[-1] = spans[-1]._replace(end=token.end())
            elif tag != "O":
                spans.append(ecrf.Span(tag[2:], *token.span()))
            previous = tag
        found.append(spans)
    return found


def score_spans(test: Sequence[ecrf.Example], found: Spans) -> dict[str, float]:
    """Score the spans in per cent. A field is its label and its words, so punctuation counts for neither side."""

    def fields(spans: Spans) -> set[tuple[int, str, tuple[int, ...]]]:
        starts = [[word.start() for word in re.finditer(r"\w+", example.text)] for example in test]
        numbered = ((n, s) for n, members in enumerate(spans) for s in members)
        return {
            (n, s.label, words) for n, s in numbered if (words := tuple(a for a in starts[n] if s.start <= a < s.end))
        }

    wanted, predicted = fields([example.spans for example in test]), fields(found)
    words = [{(n, label, at) for n, label, members in side for at in members} for side in (wanted, predicted)]
    return {
        "field F1": 200 * len(wanted & predicted) / (len(wanted) + len(predicted)),
        "word F1": 200 * len(words[0] & words[1]) / sum(map(len, words)),
        "whole strings": 100 - 100 * len({field[0] for field in wanted ^ predicted}) / len(test),
    }


def compare_with_peer(
    data: Path, *, dev: bool = False, draws: int = DRAWS, peer: bool = True
) -> dict[str, list[dict[str, float]]]:
    """Return each side's scores for each draw of 50 training strings."""
    pool, development, reported = read_pools(data)
    test, samples = development if dev else reported, [random.Random(n).sample(pool, LEARNT) for n in range(draws)]
    with tempfile.TemporaryDirectory() as folder:
        return {
            name: [score_spans(test, label(train, test, Path(folder))) for train in samples]
            for name, label in [("ecrf", label_with_ecrf), *[("python-crfsuite", label_with_crfsuite)] * peer]
        }


def score_custom_kind(setting: Setting) -> Iterator[Table]:
    sides = compare_with_peer(
        setting.need(AFFILIATIONS), dev=setting.split == "dev", peer=setting.has_peer("pycrfsuite")
    )
    rows = {
        name: {measure: mean(run[measure] for run in runs) for measure in runs[0]}
        | {"least field F1": min(run["field F1"] for run in runs), "most": max(run["field F1"] for run in runs)}
        for name, runs in sides.items()
    }
    yield Table("A user's kind", rows, f"Affiliations, learnt from {LEARNT} strings: the mean of {DRAWS} draws.", 1)
