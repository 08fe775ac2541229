"""Invented libraries with copies, look-alikes and damaged entries, for comparing runs with workers and without."""

import json
import sqlite3
from contextlib import closing, contextmanager
from random import Random

import pytest

from ecrf.api import comparing, pieces, searches
from ecrf.database import store

WORDS = ["tides", "fens", "moths", "peat", "harbour", "reeds", "salt", "eels", "dykes", "marsh", "herons", "silt"]


def invent_row(number):
    """Make one of three forms of a work, whose others have numbers far from this one."""
    random, form = Random(number % 37), number // 37 % 3
    title = " ".join(random.sample(WORDS, 5)).capitalize()
    return {
        "id": f"r{number}",
        "title": (title, title.replace("e", "a", 1), f"{title}: a reply")[form],
        "author": f"{random.choice(['Oake', 'Voss', 'Lind'])}, Ann",
        "year": str(1990 + random.randrange(3) + (form == 2 and number % 2)),
        "journal": "arXiv" if form == 1 and number % 2 else "Fen Studies",
    }


def write_library(path, numbers):
    """Write JSON Lines or a table, in which every seventeenth entry is damaged. Some rows of a table give warnings."""
    lines = [] if path.suffix == ".jsonl" else ["id,title,author,year,journal"]
    for number in numbers:
        row = invent_row(number)
        if number % 17 == 16:
            lines.append('{"title": ' if path.suffix == ".jsonl" else "a,b,c,d,e,f,g")
        elif path.suffix == ".jsonl":
            lines.append(json.dumps(row))
        else:
            row["year"] = f"03/04/{row['year']}" if number % 11 == 5 else row["year"]
            lines.append(",".join(f'"{cell}"' for cell in list(row.values())[: 4 if number % 13 == 7 else 5]))
    path.write_text("\n".join(lines))
    return path


@contextmanager
def small_pieces(batch, piece=5):
    """Have even a small library shared among the workers, in batches and pieces of these sizes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "BATCH_MENTIONS", batch)
        patch.setattr(pieces, "SMALL_PIECE", piece)
        patch.setattr(pieces, "MIN_SHARED", 1)
        patch.setattr(searches, "MIN_SHARED_BYTES", 1)
        patch.setattr(comparing, "MIN_PAIRS", 1)
        patch.setattr(comparing, "MIN_QUERIES", 1)
        yield


def read_tables(path):
    """Return a database's rows, and its indexes without their random stamps."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'segments'"
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {
            table: connection.execute(f"SELECT {'data' if table == 'pages' else '*'} FROM {table}").fetchall()
            for (table,) in connection.execute(query).fetchall()
        }
