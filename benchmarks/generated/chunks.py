"""Chunked sentences shaped like CoNLL-2000: 24 tokens each, 44 tags, 22 labels, and some noise."""

from pathlib import Path
from random import Random

from benchmarks.generated.words import Zipf, invent_words

# Each chunk's share, and its chance of going on for one more token.
_CHUNKS = {
    **{"NP": (41.0, 0.54), "O": (20.0, 0.0), "VP": (16.0, 0.36), "PP": (16.0, 0.02), "ADVP": (3.2, 0.1)},
    **{"SBAR": (1.6, 0.04), "ADJP": (1.5, 0.24), "PRT": (0.4, 0.05), "CONJP": (0.1, 0.5), "INTJ": (0.1, 0.3)},
    **{"UCP": (0.1, 0.6), "LST": (0.1, 0.0)},
}
_TAGS, _OPEN_TAGS = 44, 12
_STRAY = 0.04  # the share of tokens whose tag says nothing of their label


def write_chunks(folder: Path, train: int, test: int) -> None:
    """Write train.txt and test.txt, with these numbers of sentences, in the format of CoNLL-2000."""
    random, tags, chunk_types = Random(0), [f"T{number}" for number in range(_TAGS)], list(_CHUNKS)
    pool = invent_words(40_000, random)
    words = {
        tag: Zipf(random.sample(pool, 6000), 1.1) if number < _OPEN_TAGS else Zipf(random.sample(pool[:2000], 12), 1.5)
        for number, tag in enumerate(tags)
    }
    tags_of = {
        f"{part}-{chunk_type}": Zipf(random.sample(tags, 10), 1.6) for chunk_type in chunk_types for part in "BI"
    }
    after = {
        chunk_type: [share * random.uniform(0.2, 2) for share, _ in _CHUNKS.values()] for chunk_type in chunk_types
    }

    def sentence() -> str:
        lines, chunk_type, length = [], "O", max(2, round(random.gauss(23.5, 11)))
        while len(lines) < length:
            part = "I" if lines and random.random() < _CHUNKS[chunk_type][1] else "B"
            chunk_type = chunk_type if part == "I" else random.choices(chunk_types, after[chunk_type])[0]
            tag = random.choice(tags) if random.random() < _STRAY else tags_of[f"{part}-{chunk_type}"].draw(random)[0]
            lines.append(f"{words[tag].draw(random)[0]} {tag} {'O' if chunk_type == 'O' else f'{part}-{chunk_type}'}\n")
        return "".join(lines)

    for name, count in ("train.txt", train), ("test.txt", test):
        (folder / name).write_text("\n".join(sentence() for _ in range(count)), encoding="utf-8")
