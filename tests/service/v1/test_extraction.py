import io
import json

import pytest

import ecrf
from ecrf.api.serving import rendering
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.service.v1 import extraction
from tests.service.v1.uploading import ROOT, read_lines, run_command, upload

pytestmark = pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")

SUGAR = "Jones, A. (1999). Sugar. Fen Press."
LIST = (ROOT / "examples/references.txt").read_text(encoding="utf-8")
DAMAGED = ("files", ("torn.pdf", b"%PDF-1.4 torn"))


@pytest.fixture
def client(make_client):
    return make_client()


def test_the_kinds_are_listed_with_a_users_own(make_client):
    offers = ROOT / "examples/offers"
    model = ecrf.train(offers / "offer.toml", [offers / "labelled.txt"], max_iterations=5)
    client = make_client(models=[model])
    kinds = {kind["name"]: kind for kind in client.get("/v1/kinds").json()["kinds"]}
    assert list(kinds) == ["citation", "header", "homepage", "product", "offer"]
    assert [name for name, kind in kinds.items() if "vcard" in kind["formats"]] == ["homepage"]
    assert kinds["offer"]["labels"] == list(model.labels)
    answer = client.post("/v1/extract/offer/files", files=upload("new.txt", folder=offers)).json()
    assert answer["results"] == [each.to_dict() for each in model.extract_file(offers / "new.txt", source="new.txt")]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("citation", ["references.txt", "paper.pdf", "paper.html", "manuscript.docx", "manuscript.md"]),
        ("header", ["paper.pdf", "manuscript.docx"]),
        ("homepage", ["homepage.html"]),
        ("product", ["crawl/homewell/1041.html"]),
    ],
)
def test_results_are_the_lines_of_the_command(client, kind, names):
    paths = [f"examples/{name}" for name in names]
    lines = run_command("extract", kind, *paths, "-f", "jsonl", "--runs")
    answer = client.post(f"/v1/extract/{kind}/files?runs=true", files=upload(*paths))
    assert answer.content.startswith(b'{"results": [%b], "errors": [], "warnings": [' % b", ".join(lines.splitlines()))


def test_real_papers_give_the_lines_of_the_command(client, data):
    folder = data / "articles/pdf"
    names = sorted(path.name for path in folder.glob("*.pdf"))[::30]
    answer = client.post("/v1/extract/citation/files", files=upload(*names, folder=folder)).json()
    assert answer["results"] == read_lines(run_command("extract", "citation", *names, "-f", "jsonl", folder=folder))


@pytest.mark.parametrize("one_per_line", [False, True])
@pytest.mark.parametrize("limit", [0, len(LIST)], ids=["in a worker", "in a thread"])
def test_a_pasted_list_is_cut_into_blocks(client, monkeypatch, one_per_line, limit):
    monkeypatch.setattr(extraction, "_THREAD_CHARACTERS", limit)
    answer = client.post("/v1/extract/citation", json={"text": LIST, "one_per_line": one_per_line}).json()
    expected = ecrf.load("citation").extract_text(LIST, one_per_line=one_per_line)
    assert answer["results"] == [result.to_dict() for result in expected]
    assert ["set aside 2 lines" in warning for warning in answer["warnings"]] == [True] * (not one_per_line)


def test_results_line_up_with_texts(client):
    texts = [SUGAR, "", "a" * (MAX_BLOCK_CHARACTERS + 1), "Ibid., 4.", "half \ud800\n\u2028\x85 a pair"]
    answer = client.post(
        "/v1/extract/citation", content=json.dumps({"texts": texts}), headers={"Content-Type": "application/json"}
    ).json()
    assert [result["text"] for result in answer["results"]] == [SUGAR, "", "", *texts[3:]]
    assert [error[:7] for error in answer["errors"]] == ["text 3:"]
    assert client.post("/v1/extract/citation", json={"texts": []}).json()["results"] == []


def test_only_a_short_citation_with_no_library_is_read_without_a_thread(make_client, library):
    def needs_thread(client, kind, text):
        client.service.threads.shutdown()
        try:
            return not client.post(f"/v1/extract/{kind}", json={"text": text}).is_success
        except RuntimeError:
            return True

    assert not needs_thread(make_client(), "citation", SUGAR)
    assert needs_thread(make_client(), "citation", LIST)
    assert needs_thread(make_client(), "header", SUGAR)
    assert needs_thread(make_client(library), "citation", SUGAR)


def test_a_library_guides_the_labels_and_is_not_changed(make_client, library):
    library.import_file((io.BytesIO(b"@book{a, author={Jones, A.}, title={Sugar}, year=1999}"), "a.bib"))
    [result] = make_client(library).post("/v1/extract/citation", json={"text": SUGAR}).json()["results"]
    assert len(library.get(result["object"]).mentions) == 1


def test_a_bad_file_does_not_stop_the_others_and_equal_names_stay_apart(client):
    good = ("files", ("list.txt", SUGAR.encode("utf-16")))
    answer = client.post("/v1/extract/citation/files", files=[good, DAMAGED, good]).json()
    assert [(each["source"], each["text"]) for each in answer["results"]] == [
        ("list.txt", SUGAR),
        ("list (2).txt", SUGAR),
    ]
    assert [error.partition(":")[0] for error in answer["errors"]] == ["torn.pdf"]


def test_the_options_of_files_are_followed(client):
    files = [("files", ("a.csv", "Иванов И. Сахар. М., 1999.\nи соль".encode("cp1251")))]
    options = {"encoding": "cp1251", "one_per_line": "true"}
    answer = client.post("/v1/extract/citation/files", files=files, data=options).json()
    assert [result["text"][:6] for result in answer["results"]] == ["Иванов", "и соль"]
    assert "read as plain text, markup and all" in answer["warnings"][0]


def test_progress_counts_the_files(client):
    files, headers = upload("examples/references.txt") * 2, {"Accept": "application/x-ndjson"}
    *_, progress, last = read_lines(client.post("/v1/extract/citation/files", files=files, headers=headers).content)
    assert progress == {"progress": {"stage": "files read", "done": 2, "total": 2}}
    assert (last["status"], len(last["answer"]["results"])) == (200, 24)


@pytest.mark.parametrize("format", rendering.formats_for(ecrf.load("citation").shape))
def test_a_format_gives_the_file_that_write_makes(client, tmp_path, format):
    extractor = ecrf.load("citation")
    ecrf.write(extractor.extract_text(LIST), tmp_path / "out", format=format, extractor=extractor)
    answer = client.post(f"/v1/extract/citation?format={format}", json={"text": LIST})
    assert answer.content == (tmp_path / "out").read_bytes()
    assert answer.headers["content-type"] == f"{rendering.MEDIA_TYPES[format]}; charset=utf-8"


def test_every_format_has_a_media_type():
    assert set(rendering.MEDIA_TYPES) == set(rendering.FORMATS)


def test_a_format_hides_no_error(client):
    files = [*upload("examples/references.txt"), *[("files", ("ж" * 100 + ".txt", b"\0\1\2" * 9))] * 30]
    refused = client.post("/v1/extract/citation/files?format=ris", files=files)
    assert refused.status_code == 400
    assert refused.json()["error"].endswith("| and 25 more | to get the rest, add partial=true to the query")
    answer = client.post("/v1/extract/citation/files?format=ris&partial=true", files=files)
    *listed, rest = json.loads(answer.headers["ecrf-errors"])
    assert (answer.text.count("TY  - "), listed[0][:2], rest) == (12, "жж", f"and {30 - len(listed)} more")


def test_an_answer_has_a_limit(client, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_ANSWER_CHARACTERS", 1000)
    assert client.post("/v1/extract/citation", json={"text": LIST}).status_code == 413


@pytest.mark.parametrize(
    ("path", "request_", "status", "message"),
    [
        ("my.ecrf", {"json": {"text": SUGAR}}, 404, "there is no kind 'my.ecrf'"),
        ("citation", {"json": {}}, 400, "either `text`"),
        ("citation", {"json": {"text": SUGAR, "texts": []}}, 400, "either `text`"),
        ("citation", {"json": {"text": SUGAR, "format": "ris"}}, 400, "the field `format` is unknown in the body"),
        ("citation", {"json": {"text": " \n"}}, 400, "the text is empty"),
        ("citation", {"data": {"text": SUGAR}}, 400, "Content-Type: application/json"),
        ("citation", {"json": {"texts": ["a" * (MAX_BLOCK_CHARACTERS + 1)]}}, 413, "text 1"),
        (
            "citation",
            {"content": "{}", "headers": {"Content-Type": "text/plain"}},
            400,
            "Content-Type: application/json",
        ),
        ("citation", {"content": b'{"text": "\xe9"}', "headers": {"Content-Type": "application/json"}}, 400, "UTF-8"),
        ("citation?one_per_line=true", {"json": {"text": SUGAR}}, 400, "`one_per_line` is unknown in the query"),
        ("citation?format=vcard", {"json": {"text": SUGAR}}, 400, "only people"),
        ("citation?format=ris&runs=true", {"json": {"text": SUGAR}}, 400, "cannot hold runs"),
        ("citation/files", {"files": [DAMAGED] * 2}, 400, "| torn (2).pdf: "),
        ("citation/files", {"data": {"files": "examples/references.txt"}}, 400, "`files` holds text"),
        ("citation/files", {"files": upload("examples/references.txt"), "data": {"encoding": "x"}}, 400, "encoding"),
    ],
)
def test_a_request_that_gives_nothing_is_refused(client, path, request_, status, message):
    answer = client.post(f"/v1/extract/{path}", **request_)
    assert (answer.status_code, message in answer.json()["error"]) == (status, True), answer.text


def test_files_are_read_no_further_once_the_client_has_left(client, monkeypatch):
    asked = []
    monkeypatch.setattr(extraction, "watch_client", lambda request: lambda: asked.append(1) or len(asked) > 2)
    answer = client.post("/v1/extract/citation/files", files=[("files", ("a.txt", SUGAR))] * 20)
    assert (answer.status_code, len(asked)) == (400, 3)


def test_messages_name_the_fields_of_a_request_and_not_the_commands_options(client):
    files = [
        ("files", ("a.txt", "Иванов И. Сахар и соль. Москва, 1999.".encode("cp1251"))),
        ("files", ("b", bytes(99))),
    ]
    answer = client.post("/v1/extract/citation/files", files=files).json()
    assert answer["warnings"][0].endswith("give `encoding`")
    assert answer["errors"][0].endswith("with `encoding`")
