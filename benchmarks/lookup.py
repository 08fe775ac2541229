"""The text index beside tantivy, and the costs of opening it, adding to it and looking up counts.

    python -m benchmarks.lookup DATA [JOB...]

DATA holds references/dblp.jsonl.xz. Times are CPU time on one thread, the best of three rounds.
"""

import argparse
import json
import lzma
import sqlite3
import string
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz import fuzz, process

from ecrf.database.counts import Counts
from ecrf.database.index import TextIndex
from ecrf.database.segments import create_tables
from ecrf.database.text import fold

TITLES, QUERIES, RERANKED = 150_000, 2000, 10
BATCH = 5000  # texts in each addition, as in an import
KEYS = 6_000_000


def read_papers(data: Path) -> list[dict]:
    """The records in a random order: the file is sorted by venue."""
    with lzma.open(data / "references" / "dblp.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = [paper for paper in map(json.loads, lines) if fold(paper["title"])]
    Random(0).shuffle(papers)
    return papers


def edited(text: str, share: float, random: Random) -> str:
    """Each character is, with this probability, dropped, replaced or followed by another."""
    characters = list(text)
    for place, character in enumerate(text):
        if random.random() < share:
            letter = random.choice(string.ascii_lowercase)
            characters[place] = random.choice(["", letter, character + letter])
    return fold("".join(characters))


def reference(paper: dict) -> str:
    rest = [str(paper[key]) for key in ("venue", "volume", "issue", "pages", "publisher", "year") if key in paper]
    return fold(" ".join([" and ".join(paper["authors"]), paper["title"], *rest]))


def best_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs run by turns, so that a change of load falls on all alike."""
    rounds = [[seconds(job) for job in jobs] for _ in range(3)]
    return list(map(min, zip(*rounds, strict=True)))


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def new_database(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    create_tables(connection)
    return connection


def fill(connection: sqlite3.Connection, titles: Sequence[str]) -> TextIndex:
    index = TextIndex(connection, "titles")
    for start in range(0, len(titles), BATCH):
        with connection:
            batch = titles[start : start + BATCH]
            index.add(range(start, start + len(batch)), batch)
    return index


def peer_search(titles: Sequence[str]) -> Callable[[str], list[int]]:
    """BM25 over any of the query's words, in one segment held in memory."""
    import tantivy

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("title", index_option="freq")
    index = tantivy.Index(builder.build())
    writer = index.writer(heap_size=1 << 30, num_threads=1)
    for title in titles:
        writer.add_document(tantivy.Document(title=title))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    if searcher.num_segments != 1:
        raise SystemExit("tantivy made several segments, so its document numbers are not the titles' places")
    return lambda query: [
        address.doc for _, address in searcher.search(index.parse_query(query, ["title"]), RERANKED, count=False).hits
    ]


def titles_job(papers: list[dict], folder: Path) -> None:
    titles, random = [fold(paper["title"]) for paper in papers[:TITLES]], Random(1)
    wanted = random.sample(titles, QUERIES)
    queries = [edited(title, 0.05, random) for title in wanted]
    with closing(new_database(folder / "titles.db")) as connection:
        index, peer = fill(connection, titles), peer_search(titles)
        searches = {
            "tantivy": lambda: [peer(query) for query in queries],
            "ecrf, in one call": lambda: [[id for id, _ in hits] for hits in index.search(queries, RERANKED)],
            "ecrf, a call each": lambda: [[id for id, _ in index.search([query], RERANKED)[0]] for query in queries],
        }

        def answers(search: Callable[[], list[list[int]]]) -> list[str]:
            return [
                process.extractOne(query, [titles[id] for id in ids] or [""], scorer=fuzz.ratio)[0]
                for query, ids in zip(queries, search(), strict=True)
            ]

        times = best_seconds(*(lambda search=search: answers(search) for search in searches.values()))
        for (name, search), taken in zip(searches.items(), times, strict=True):
            recall = np.mean(np.array(answers(search)) == np.array(wanted))
            print(f"{name:18} {QUERIES / taken:7,.0f} queries/s {times[0] / taken:5.1f}x, recall {recall:.2%}")


def references_job(papers: list[dict], folder: Path) -> None:
    titles, random, path = [fold(paper["title"]) for paper in papers], Random(1), folder / "references.db"
    with closing(new_database(path)) as connection:
        taken = seconds(lambda: fill(connection, titles))
    print(f"indexing {len(titles):,} titles: {taken:.1f} s, {path.stat().st_size / 1e6:.0f} MB")
    chosen = random.sample(range(len(papers)), QUERIES)

    def first_query() -> None:
        with closing(sqlite3.connect(path)) as connection:
            TextIndex(connection, "titles").search([reference(papers[chosen[0]])], 3)

    print(f"opening and a first query: {1e3 * best_seconds(first_query)[0]:.0f} ms")
    with closing(sqlite3.connect(path)) as connection:
        index = TextIndex(connection, "titles")
        for share in 0, 0.05:
            queries = [edited(reference(papers[place]), share, random) for place in chosen]
            [taken] = best_seconds(lambda queries=queries: index.search(queries, 3))
            found = [{titles[id] for id, _ in hits} for hits in index.search(queries, 3)]
            recall = np.mean([titles[place] in texts for place, texts in zip(chosen, found, strict=True)])
            print(f"references, {share:.0%} edited: {1e6 * taken / QUERIES:.0f} us each, {recall:.2%} in the top 3")

        def add_singly() -> None:
            for place, query in enumerate(queries, len(titles)):
                with connection:
                    index.add([place], [query[:70]])

        connection.execute("PRAGMA synchronous = NORMAL")
        print(f"adding one text and committing: {1e3 * seconds(add_singly) / QUERIES:.2f} ms")


def counts_job(_: list[dict], folder: Path) -> None:
    random = np.random.default_rng(0)
    keys = random.integers(1 << 64, size=KEYS, dtype=np.uint64)
    asked = np.concatenate([random.choice(keys, 500_000), random.integers(1 << 64, size=500_000, dtype=np.uint64)])
    random.shuffle(asked)
    with closing(new_database(folder / "counts.db")) as connection:
        counts = Counts(connection, "terms")
        taken = seconds(lambda: [counts.add(batch) for batch in np.array_split(keys, 120)])
        connection.commit()
        print(f"counting {KEYS:,} keys in 120 additions: {taken:.1f} s")
        [taken] = best_seconds(lambda: Counts(connection, "terms").look_up(asked[:100]))
        print(f"opening and 100 look-ups: {1e3 * taken:.0f} ms")
        print(f"looking up: {1e9 * best_seconds(lambda: counts.look_up(asked))[0] / len(asked):.0f} ns a key")


JOBS = {"titles": titles_job, "references": references_job, "counts": counts_job}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; by default, all")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"no job is named {min(unknown)}")
    papers = read_papers(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        for job in arguments.jobs or JOBS:
            JOBS[job](papers, Path(folder))


if __name__ == "__main__":
    main()
