import copy
import json
from pathlib import Path
from random import Random

import pytest

import ecrf

PAPER = Path(__file__).parents[2] / "examples" / "paper.pdf"
LIST = (
    "1. See C. Oake et al., Peat and its Uses (Ely: Fen Press, 1999), 45; and R. Fenn, “Tide Mills,” Journal of "
    "Fenland Studies 12 (2004): 3-19.\n2. Ibid., 7.\n———. Sluices. Ely, 2006."
)
ODD_VALUES = [
    *(None, True, 0, -1, 3, 10**30, 0.5, float("nan"), "", " ", "x", "\ud800", "\0", "title", "12"),
    *([], [[]], [None], ["x"], [0, 1], [[0, 1]], [[0, 2000]], [{}], [{"family": ""}], [{"literal": "others"}]),
    *({}, {"x": None}, {"date-parts": []}, {"date-parts": [[1, 99, 99, 4]]}, {"et-al": "editor"}, {"author": None}),
    *([["title", 0, 1, 1]], [["title", 1, 2, 0]], {"type": "book"}, {"raw": 1}, {"file": ["x"]}),
]
KEYS = [
    *("marks", "edits", "asides", "first_end", "marker", "stated", "object", "evidence", "runs", "page_size"),
    *("confirmed", "stands_alone", "lost_before", "dropped_before", "author", "editor", "issued", "custom", "type"),
    *("title", "volume", "page", "DOI", "URL", "id", "note", "literal", "given", "suffix", "email", "affiliation"),
]


def read(client, kind="citation", text="", files=()):
    answer = client.post("/workbench/read", data={"kind": kind, "text": text}, files=[("files", f) for f in files])
    return [source | {"drafts": [each["draft"] for each in source["entries"]]} for source in answer.json()["sources"]]


def test_a_download_is_what_the_library_writes(client, tmp_path):
    (path := tmp_path / "notes.txt").write_text(LIST, "utf-8")
    sources, extractor = read(client, files=[("notes.txt", path.read_bytes())]), client.service.extractor("citation")
    with path.open("rb") as stream:
        results = list(extractor.extract_file(stream, source="notes.txt"))
    for format in client.get("/workbench/kind", params={"name": "citation"}).json()["formats"]:
        ecrf.write(results, tmp_path / "out", format=format, extractor=extractor)
        answer = client.post("/workbench/write", json={"kind": "citation", "format": format, "sources": sources})
        assert answer.json()["text"].encode() == (tmp_path / "out").read_bytes(), format


def test_files_of_one_name_and_pasted_lists_are_saved_apart(client, library):
    texts = [
        f"Oake, C. ({year}). {title}. Ely: Fen Press." for year, title in enumerate(("Peat", "Eels", "Mills"), 1990)
    ]
    pasted = [read(client, text=text) for text in texts[:2]]
    named = [read(client, files=[("list.txt", text.encode())]) for text in texts[1:]]
    for sources in [*pasted, *named] * 2:
        assert client.post("/workbench/save", json={"kind": "citation", "sources": sources}).json()["objects"] == 1
    assert [len(each.mentions) for each in library] == [1, 1, 1]  # The same bytes are one source, however they came.


@pytest.mark.parametrize("name", ["README.md", "/etc/hostname", "examples/references.txt", "upload:12/x", ""])
def test_a_source_cannot_be_saved_as_a_path(client, library, name):
    sources = [source | {"saved_as": name} for source in read(client, text=LIST)]
    assert client.post("/workbench/save", json={"kind": "citation", "sources": sources}).status_code == 400
    assert len(library) == 0


def test_an_unknown_kind_or_model_is_not_found(client):
    assert client.post("/workbench/read", data={"kind": "README.md", "text": "x"}).status_code == 404
    assert client.post("/workbench/model", json={"kind": "citation", "learnt": "x", "drafts": []}).status_code == 404
    assert client.post("/workbench/read", data={"kind": "citation", "text": " "}).status_code == 400


def damage(value, random):
    """Change, add or remove one value at any depth."""
    while True:
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key = random.choice(KEYS if isinstance(value, dict) and (not keys or random.random() < 0.3) else keys)
        key = "record" if "record" in keys and random.random() < 0.4 else key
        if key not in keys or not (isinstance(value[key], dict | list) and value[key]) or random.random() < 0.2:
            break
        value = value[key]
    if key in keys and random.random() < 0.2:
        del value[key]
    else:
        value[key] = copy.deepcopy(random.choice(ODD_VALUES))


@pytest.mark.parametrize("kind", ["citation", "header"])
def test_a_damaged_draft_is_refused_or_used_and_never_fails_the_server(client, kind):
    sources = read(client, kind, LIST * (kind == "citation"), [("paper.pdf", PAPER.read_bytes())])
    formats = client.get("/workbench/kind", params={"name": kind}).json()["formats"]
    random, statuses = Random(1), set()
    for _ in range(30):
        source = copy.deepcopy(random.choice(sources))
        drafts = source["drafts"] = source["drafts"][:4]
        damage(random.choice([*drafts, source["lister"] or drafts[0]]), random)
        offsets = {name: random.randrange(-2, 60) for name in ("start", "offset")} | {"end": 60, "label": "title"}
        body = {"kind": kind, "sources": [source], "format": random.choice(formats), **offsets}
        for route in (
            "write",
            "save",
            "complete",
            random.choice(["relabel", "split", "join", "drop", "reread", "corrections"]),
        ):
            content = json.dumps(body | {"drafts": drafts[:2] if route in ("join", "drop") else drafts})
            answer = client.post(f"/workbench/{route}", content=content, headers={"content-type": "application/json"})
            statuses.add(answer.status_code)
    assert statuses == {200, 400}
