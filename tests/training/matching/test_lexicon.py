import pytest

from ecrf.database.matching import lexicon
from ecrf.database.matching.lexicon import COLUMN, COMMON, RECURRING, Code
from training.matching.lexicon import build_lexicon


def row(title, author, year=1999):
    return {"type": "article", "title": title, "authors": [author], "year": year}


@pytest.fixture
def look_up(tmp_path, monkeypatch):
    dblp = [row(f"Quernstones {n}", f"A{n} Okafor") for n in range(8)] + [row("Quernstnoes", "Ann Reed")]
    dblp += [row("Editorial", "Ann Reed")] * 4 + [row("Preface", f"B{n} Lind") for n in range(6)]
    (tmp_path / "lexicon.bin").write_bytes(build_lexicon(dblp, [{"fields": {"title": "Peat"}}], {"barley"}))
    monkeypatch.setattr(lexicon, "PATH", tmp_path / "lexicon.bin")
    monkeypatch.setattr(lexicon, "_read_lexicon", lexicon._read_lexicon.__wrapped__)
    return lexicon.look_up


def test_what_is_built_is_read_back(look_up):
    assert look_up("barley") == Code.ENGLISH | 1
    assert look_up("quernstones") == 2
    assert look_up("quernstnoes") == 0
    assert look_up("okafor") == Code.NAME | Code.STRAY
    assert [look_up(RECURRING + title) for title in ("editorial", "preface", "quernstones1")] == [COLUMN, COMMON, 0]
