"""The figures that the two papers print, and tables that set ours beside them."""

from collections.abc import Iterator, Mapping

from benchmarks.papers.baselines import Scores
from benchmarks.suite.tables import Plot, Table

# For a row of ours, the papers' rows that go under it: word accuracy and F1 for each label.
Printed = dict[str, dict[str, dict[str, tuple[float, float]]]]


def _parse_figures(labels: str, columns: dict[tuple[str, str], str]) -> Printed:
    """Parse "accuracy/F1" cells, one for each label. A key is the name of our row and that of the paper's."""
    printed: Printed = {}
    for (ours, theirs), cells in columns.items():
        pairs = [tuple(map(float, cell.split("/"))) for cell in cells.split()]
        printed.setdefault(ours, {})[theirs] = dict(zip(labels.split(), pairs, strict=True))
    return printed


# The HMM's F1 for book titles is printed as 0.85. Table 2's ECRF is Table 5's last column, rounded.
TABLES_2_AND_5 = _parse_figures(
    "author title booktitle journal editor date",
    {
        ("HMM", "HMM"): "96.8/92.7 92.2/87.2 94.4/85 96.6/67.7 98.8/70.8 99.7/96.9",
        ("word-level CRF", "CRF"): "99.9/99.4 98.9/98.3 97.7/93.7 99.1/91.3 99.5/87.7 99.8/98.9",
        ("0 records", "ECRF, 0"): "99.31/98.53 98.61/97.69 98.79/96.01 99.38/94.03 99.69/93.94 99.54/93.46",
        ("5,000 records", "ECRF, 5,000"): "99.82/99.61 99.29/98.84 99.03/96.83 99.39/94.12 99.69/93.94 99.62/94.56",
        ("30,000 records", "ECRF, 30,000"): "99.95/99.89 99.41/99.03 99.03/96.83 99.40/94.37 99.73/94.81 99.63/94.79",
        ("150,000 records", "ECRF, 150,000"): "99.97/99.94 99.46/99.12 99.15/97.23 99.64/96.59 99.75/95.15 100/100",
    },
)
TABLE_3 = _parse_figures(
    "author title affiliation address email phone url degree",
    {
        ("HMM", "HMM"): "98.7/81.0 98.2/82.2 98.3/85.1 99.1/84.8 99.9/92.5 99.8/53.8 99.9/68.6 99.5/68.6",
        ("word-level CRF", "CRF"): "99.8/97.5 99.7/97.1 99.7/97.0 99.7/95.8 99.9/95.3 99.9/97.9 99.9/94.1 99.8/84.9",
        ("word-level CRF", "SVM"): "99.3/97.2 98.9/96.5 98.1/93.8 99.1/94.7 99.6/91.7 99.9/92.4 99.9/92.4 99.5/70.1",
        ("ecrf", "ECRF"): "100/100 100/100 99.9/99.9 99.9/99.8 100/100 100/100 100/100 100/100",
    },
)
TABLE_4 = _parse_figures(
    "name affiliation designation address email phone education",
    {("with visual", "ECRF"): "99.9/99.4 99.6/99.2 99.8/99.0 98.3/95.2 99.9/99.6 99.2/95.8 99.9/99.9"},
)
# The second paper. For our nearest domain: its table, its products, and the mean precision and recall of its own
# method, of MDR and of RoadRunner.
IMPORTANT_FEATURES = {
    "camera": ("Table 4: cameras", "cameras", ((64.7, 71.8), (14.7, 75.2), (2.5, 2.3))),
    "phone": ("Table 5: phones beside MP3 players", "MP3 players", ((59.7, 61.4), (18.4, 68.4), (2.4, 3.0))),
}


def word_tables(
    title: str, ours: Mapping[str, Scores], printed: Printed, note: str, plot: Plot | None = None
) -> Iterator[Table]:
    """Yield a table of word F1 and one of word accuracy, with the paper's rows under ours."""
    f1, accuracy = {}, {}
    for name, scores in ours.items():
        f1[name] = scores.f1 | {"instance": scores.instance, "wrong words": round(scores.wrong_words)}
        accuracy[name] = scores.accuracy
        for theirs, cells in printed.get(name, {}).items():
            for side, rows in enumerate((accuracy, f1)):
                rows[f"the paper's {theirs}"] = {label: cells[label][side] for label in scores.f1}
    yield Table(f"{title}, word F1", f1, note, 1, plot)
    yield Table(f"{title}, word accuracy", accuracy, decimals=1)
