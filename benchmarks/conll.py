"""CoNLL-2000 chunking, with the features of CRFsuite's own benchmark."""

from pathlib import Path

Corpus = tuple[list[list[dict]], list[list[str]]]  # feature dicts and labels, by sequence

WORD, TAG, CHUNK = range(3)
_TEMPLATES = [
    *((WORD, (offset,)) for offset in range(-2, 3)),
    *((WORD, (offset, offset + 1)) for offset in (-1, 0)),
    *((TAG, tuple(range(first, first + size))) for size in (1, 2, 3) for first in range(-2, 4 - size)),
]
_NAMED = [("|".join(f"{('w', 'pos')[column]}[{at}]" for at in window), column, window) for column, window in _TEMPLATES]


def read_chunks(path: Path, count: int | None = None) -> Corpus:
    """Read the feature dicts and labels of each sentence, or of the first `count`."""
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")[:count]
    sentences = [list(zip(*(line.split() for line in block.splitlines()), strict=True)) for block in blocks]
    return [_features(columns) for columns in sentences], [list(columns[CHUNK]) for columns in sentences]


def _features(columns: list[tuple[str, ...]]) -> list[dict]:
    size = len(columns[WORD])
    tokens = [
        {
            name: "|".join(columns[column][t + window[0] : t + window[-1] + 1])
            for name, column, window in _NAMED
            if t + window[0] >= 0 and t + window[-1] < size
        }
        for t in range(size)
    ]
    tokens[0]["__BOS__"] = tokens[-1]["__EOS__"] = True
    return tokens


def chunk_f1(truth: list[list[str]], predicted: list[list[str]]) -> float:
    """Return the F1 over exact chunks, in per cent."""
    wanted, found = _chunks(truth), _chunks(predicted)
    return 200 * len(wanted & found) / (len(wanted) + len(found))


def _chunks(sentences: list[list[str]]) -> set[tuple[int, int, int, str]]:
    chunks = set()
    for number, labels in enumerate(sentences):
        start, chunk_type = 0, ""
        for t, label in enumerate([*labels, "O"]):
            if not chunk_type or label != f"I-{chunk_type}":
                if chunk_type:
                    chunks.add((number, start, t, chunk_type))
                start, chunk_type = t, label[2:]
    return chunks
