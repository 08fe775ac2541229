"""Speed of the text index against tantivy, and the costs of opening it, adding to it and looking up counts."""

import sqlite3
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz import fuzz, process

from benchmarks.speed import inputs
from benchmarks.speed.timing import best_time, call_timer, peer_table, race
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Cells, Table
from ecrf.database.search.counts import Counts
from ecrf.database.search.index import TextIndex
from ecrf.database.search.segments import create_tables
from ecrf.text.folding import fold

TITLES, QUERIES, RERANKED = 150_000, 2000, 10
BATCH = 5000  # texts in each addition, as in an import
KEYS = 6_000_000


def add_typos(text: str, share: float, random: Random) -> str:
    """Return the folded text, with each character dropped, replaced or followed by another with probability `share`."""
    characters = list(text)
    for place, character in enumerate(text):
        if random.random() < share:
            letter = random.choice(string.ascii_lowercase)
            characters[place] = random.choice(["", letter, character + letter])
    return fold("".join(characters))


def format_reference(paper: dict) -> str:
    """Return a DBLP record as one folded reference string."""
    rest = [str(paper[key]) for key in ("venue", "volume", "issue", "pages", "publisher", "year") if key in paper]
    return fold(" ".join([" and ".join(paper["authors"]), paper["title"], *rest]))


def new_database(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    create_tables(connection)
    return connection


def build_index(connection: sqlite3.Connection, titles: Sequence[str]) -> TextIndex:
    index = TextIndex(connection, "titles")
    for start in range(0, len(titles), BATCH):
        with connection:
            batch = titles[start : start + BATCH]
            index.add(range(start, start + len(batch)), batch)
    return index


def peer_search(titles: Sequence[str]) -> Callable[[str], list[int]]:
    """Index the titles in tantivy, in one segment in memory, and return a BM25 search over any of a query's words."""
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
        raise RuntimeError("tantivy made several segments, so its document numbers are not the titles' places")
    return lambda query: [
        address.doc for _, address in searcher.search(index.parse_query(query, ["title"]), RERANKED, count=False).hits
    ]


def _load_papers(setting: Setting) -> tuple[str, list[dict], int]:
    """Return the data's name, its records that have titles, and how many queries to make."""
    data, papers = inputs.load_records(setting, 50_000)
    return data, [paper for paper in papers if fold(paper["title"])], min(QUERIES, len(papers) // 25)


def time_title_lookup(setting: Setting) -> Iterator[Table]:
    (data, papers, count), random = _load_papers(setting), Random(1)
    texts = [fold(paper["title"]) for paper in papers[:TITLES]]
    wanted = random.sample(texts, count)
    queries = [add_typos(title, 0.05, random) for title in wanted]

    def answers(found: Iterable[list[int]]) -> list[str]:
        return [
            process.extractOne(query, [texts[id] for id in ids] or [""], scorer=fuzz.ratio)[0]
            for query, ids in zip(queries, found, strict=True)
        ]

    with closing(new_database(setting.scratch / "titles.db")) as connection:
        index = build_index(connection, texts)
        searches = {
            "looking up titles in one call": lambda: answers(
                [id for id, _ in hits] for hits in index.search(queries, RERANKED)
            ),
            "looking up titles, a call each": lambda: answers(
                [id for id, _ in index.search([query], RERANKED)[0]] for query in queries
            ),
        }
        ours = {name: call_timer(search) for name, search in searches.items()}
        if setting.has_peer("tantivy"):
            peer = peer_search(texts)
            searches["tantivy"] = lambda: answers(map(peer, queries))
        times = race(ours, call_timer(searches["tantivy"]) if "tantivy" in searches else None)
        yield peer_table(times, f"{data}, {count:,} queries of {len(texts):,} titles", "tantivy")
        rows = {
            name: {"recall, %": 100 * float(np.mean(np.array(search()) == np.array(wanted)))}
            for name, search in searches.items()
        }
        yield Table("Titles found with 5% of their characters edited", rows, decimals=2)


def _costs(rows: dict[str, Cells]) -> Table:
    return Table("Costs of the index", rows, "CPU time on one thread.")


def time_index(setting: Setting) -> Iterator[Table]:
    (data, papers, count), random, path = _load_papers(setting), Random(1), setting.scratch / "references.db"
    texts = [fold(paper["title"]) for paper in papers]
    with closing(new_database(path)) as connection:
        taken = call_timer(lambda: build_index(connection, texts))()
    rows = {f"indexing {len(texts):,} {data} titles": {"ms": 1e3 * taken, "MB": path.stat().st_size / 1e6}}
    chosen = random.sample(range(len(papers)), count)

    def first_query() -> None:
        with closing(sqlite3.connect(path)) as connection:
            TextIndex(connection, "titles").search([format_reference(papers[chosen[0]])], 3)

    rows["opening and a first query"] = {"ms": 1e3 * best_time(call_timer(first_query))}
    with closing(sqlite3.connect(path)) as connection:
        index = TextIndex(connection, "titles")
        for share in 0, 0.05:
            queries = [add_typos(format_reference(papers[place]), share, random) for place in chosen]
            taken = best_time(call_timer(lambda queries=queries: index.search(queries, 3)))
            found = [{texts[id] for id, _ in hits} for hits in index.search(queries, 3)]
            recall = float(np.mean([texts[place] in hit_texts for place, hit_texts in zip(chosen, found, strict=True)]))
            rows[f"a whole reference, {share:.0%} edited"] = {
                "ms": 1e3 * taken / count,
                "in the top 3, %": 100 * recall,
            }

        def add_singly() -> None:
            for place, query in enumerate(queries, len(texts)):
                with connection:
                    index.add([place], [query[:70]])

        connection.execute("PRAGMA synchronous = NORMAL")
        rows["adding one text and committing"] = {"ms": 1e3 * call_timer(add_singly)() / count}
    yield _costs(rows)


def time_counts(setting: Setting) -> Iterator[Table]:
    random, size = np.random.default_rng(0), setting.size(KEYS, 1200)
    keys = random.integers(1 << 64, size=size, dtype=np.uint64)
    asked = np.concatenate(
        [random.choice(keys, size // 12), random.integers(1 << 64, size=size // 12, dtype=np.uint64)]
    )
    random.shuffle(asked)
    with closing(new_database(setting.scratch / "counts.db")) as connection:
        table = Counts(connection, "terms")
        adding = call_timer(lambda: [table.add(batch) for batch in np.array_split(keys, 120)])()
        connection.commit()
        seconds = {
            f"counting {size:,} keys in 120 additions": adding,
            "opening and 100 counts": best_time(call_timer(lambda: Counts(connection, "terms").look_up(asked[:100]))),
            f"looking up {len(asked):,} counts": best_time(call_timer(lambda: table.look_up(asked))),
        }
    yield _costs({name: {"ms": 1e3 * taken} for name, taken in seconds.items()})
