import json

import pytest
from pydantic import TypeAdapter

from ecrf.service.v1 import duplicates_models as models
from tests.database.invented import TWO_WORKS_AND_A_VAGUE_ONE, paper

TITLE = paper(5)["title"]
RECORDS = [
    *TWO_WORKS_AND_A_VAGUE_ONE.values(),  # 1, 2 and 3
    *(paper(4), paper(4, note="Lent")),  # 4
    *(paper(5), paper(5, note="Mine"), paper(5, title=TITLE[:-1], volume=None, page=None)),  # 5
]


@pytest.fixture(autouse=True)
def fill(library, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([each | {"id": f"k{at}"} for at, each in enumerate(RECORDS)]))
    library.import_file(tmp_path / "a.json")


@pytest.fixture
def ask(client, tmp_path):
    """Sends a request, with a JSON body if there is one, and checks the answer against its model."""

    def ask(path, model, body=None, status=200):
        response = client.request("GET" if body is None else "POST", f"/v1/library/{path}", json=body)
        assert response.status_code == status, response.text
        assert str(tmp_path) not in response.text
        if model:
            TypeAdapter(model).validate_json(response.text, strict=True)
        return response.json()

    return ask


def list_ids(page):
    return [[each["object"] for each in entry["objects"]] for entry in page["entries"]]


def test_doubts_are_paged(ask, library):
    whole = ask("doubts", models.PairPage)
    assert list_ids(whole) == [[first.id, second.id] for first, second, _ in library.review()] == [[1, 3], [2, 3]]
    for query in ("offset=1", "at=3&at=2", "at=2", "at=77&offset=1"):
        assert ask(f"doubts?{query}", models.PairPage) == whole | {"entries": whole["entries"][1:], "offset": 1}
    assert ask("doubts?limit=0&kind=paper", models.PairPage)["total"] == 2
    assert "no kind" in ask("doubts?kind=examples/recipe.toml", None, status=404)["error"]


def test_a_comparison_marks_differences_and_puts_reasons_with_their_fields(ask):
    pair = ask("objects/1/compare/2", models.Comparison)
    rows = {row["key"]: row for row in pair["rows"]}
    assert rows["DOI"]["values"][0] == [{"text": "10.1234/", "differs": False}, {"text": "a", "differs": True}]
    assert [reason["field"] for reason in rows["page"]["reasons"]] == ["pages"]
    assert sum(len(row["reasons"]) for row in rows.values()) == len(pair["reasons"])
    assert pair["objects"][0]["mentions"] == [
        {"source": ask("prisma", models.Prisma)["sources"][0]["source"], "id": "k0"}
    ]
    assert "one object" in ask("objects/1/compare/1", None, status=400)["error"]


def test_an_object_is_explained(ask):
    assert [each["matches"] for each in ask("objects/4/explanation", models.Explained)["memberships"]] == [1]
    assert len(ask("objects/3/explanation", models.Explained)["doubts"]) == 2
    ask("objects/99/explanation", None, status=404)


@pytest.mark.parametrize(("route", "ids"), [("merge", [1]), ("keep-apart", [1, 2])])
def test_an_answer_is_counted_and_undone(ask, route, ids):
    before = ask("doubts", models.PairPage), ask("prisma", models.Prisma)
    done = ask(route, models.Changed, {"first": 1, "second": 3, "seen": before[0]["entries"][0]["seen"]})
    assert [each["object"] for each in done["objects"]] == ids
    assert done["decision"]["title"] == paper(1)["title"]
    assert ask("decisions", models.Decisions)["decisions"] == [done["decision"]]
    counts = ask("prisma", models.Prisma)
    assert (counts["duplicates"], counts["by_user"], counts["left"]) == (4, int(route == "merge"), 4)
    assert ask("undo", models.Decided, {"decision": 1})["decision"] == done["decision"] | {"can_undo": False}
    assert (ask("doubts", models.PairPage), ask("prisma", models.Prisma)) == before
    ask("undo", None, {"decision": 1}, 404)


@pytest.mark.parametrize("route", ["merge", "keep-apart"])
@pytest.mark.parametrize(
    "change",
    [
        lambda db: db.merge(2, 3),
        lambda db: db.merge(1, 4),
        lambda db: db.keep_apart(1, 3),
        lambda db: db.set(3, year=2001),
        lambda db: db.remove(1),
    ],
)
def test_an_answer_about_a_changed_pair_does_nothing(ask, library, route, change):
    seen = ask("doubts", models.PairPage)["entries"][0]["seen"]
    change(library)
    before = list(library), library.decisions()
    assert "changed since" in ask(route, None, {"first": 1, "second": 3, "seen": seen}, 409)["error"]
    assert (list(library), library.decisions()) == before


def test_an_undo_after_a_later_change_is_refused(ask, library):
    library.merge(1, 3)
    library.set(1, year=2001)
    assert "cannot be undone" in ask("undo", None, {}, 409)["error"]
    ask("undo", None, {"number": 1}, 400)


def test_automatic_merges_are_listed_least_sure_first_until_they_are_settled(ask):
    page = ask("groups", models.GroupPage)
    weak, strong = page["entries"]
    assert (weak["object"]["object"], weak["parts"], strong["object"]["object"]) == (5, [[1, 2], [3]], 4)
    ask("merge", models.Changed, {"first": 4, "second": 4, "seen": strong["seen"]})
    done = ask("objects/5/split", models.Changed, {"mentions": weak["parts"][1], "seen": weak["seen"]})
    assert [(each["object"], len(each["mentions"])) for each in done["objects"]] == [(6, 1), (5, 2)]
    assert [each["parts"] for each in ask("groups", models.GroupPage)["entries"]] == [[[1], [2]]]
    ask("objects/5/split", None, {"mentions": [2], "seen": weak["seen"]}, 409)
    assert "not all" in ask("objects/5/split", None, {"mentions": [1, 2]}, 400)["error"]
    for _ in range(2):
        ask("undo", models.Decided, {})
    assert ask("groups", models.GroupPage) == page


def test_a_server_without_a_library_says_so(make_client):
    response = make_client().get("/v1/library/doubts")
    assert (response.status_code, "--db" in response.json()["error"]) == (404, True)
