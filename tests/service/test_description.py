"""The server keeps to its OpenAPI description, on requests that schemathesis generates and on realistic ones.

ECRF_OPENAPI_CASES=300 makes a long run, and ECRF_OPENAPI_SEED another one.
"""

import copy
import io
import os
import random
import re
from pathlib import Path

import jsonschema
import pytest
import requests
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    ignored_auth,
    positive_data_acceptance,
    response_schema_conformance,
)

import ecrf
from ecrf.service.app import create_app
from ecrf.service.state import Service

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CASES, SEED = int(os.environ.get("ECRF_OPENAPI_CASES", 4)), int(os.environ.get("ECRF_OPENAPI_SEED", 0))
TOKEN = "a-token-for-tests"
CHECKS_LEFT_OUT = [
    positive_data_acceptance,  # No schema can say which bytes are a PDF, or which formats can hold a kind.
    ignored_auth,  # The description makes the token optional. That this server asks for it is tested below.
]

SUGAR = "Jones, A. (1999). Sugar. Fen Press."
TEXTS = [SUGAR, "Ibid., 4.", (EXAMPLES / "references.txt").read_text("utf-8"), "Moths\nAnn Oake\nann@moths.example"]
FILES = [
    (EXAMPLES / name).read_bytes()
    for name in (
        "crawl/homewell/1041.html",
        "library.bib",
        "search/embase.ris",
        "manuscript.docx",
        "homepage.html",
        "paper.pdf",
    )
]
# Values that get past validation, by the name of a parameter or a field. Each operation is first sent the first ones.
REALISTIC = {
    "kind": ["citation", "header", "homepage", "product", "paper", "person"],
    "text": TEXTS,
    "texts": [TEXTS],
    "citations": [SUGAR, TEXTS],
    "input": FILES[-1:],
    "files": [FILES[start : start + 2] for start in range(len(FILES))],
    "from": ["", "ris"],
    "encoding": ["", "utf-8", "cp1252"],
    "q": ["hip fracture", "kettle"],
    "years": ["1990-"],
    "fields": [{"year": 1984}, {"author": "Reed, Ann; Lind, Bo", "custom.shelf": "QX 12", "title": None}],
    "field": [["year"]],
    "mentions": [[1]],
}
REALISTIC_FOR = {  # an operation that needs others first
    "dedupe_files": {"files": [FILES[1:3], FILES], "answers": [[], FILES[:1]]},
    "extract_files": {"files": [FILES[-1:], FILES]},
}


def describe():
    with Service() as service:
        return TestClient(create_app(service), base_url="http://127.0.0.1").get("/openapi.json").json()


DESCRIPTION = describe()
OPERATIONS = {
    operation["operationId"]: (path, method)
    for path, methods in DESCRIPTION["paths"].items()
    for method, operation in methods.items()
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with ecrf.Database(tmp_path_factory.mktemp("library") / "library.db") as database:
        for path in sorted(EXAMPLES.glob("search/*")):
            database.import_file(path)
        database.ingest(ecrf.load("citation"), [EXAMPLES / "paper.pdf"])
        ecrf.catalogue(EXAMPLES / "crawl", database=database)
        yield database


@pytest.fixture(scope="module")
def server(start_server, library):
    return start_server("--db", library.path, "--token", TOKEN)


@pytest.fixture(scope="module")
def session():
    with requests.Session() as session:
        session.trust_env = False  # No proxy is asked.
        yield session


@pytest.fixture(scope="module")
def schema(server):
    """The description, made strict: it allows for later keys, but today's answers must have none that it lacks."""
    strict = copy.deepcopy(DESCRIPTION)
    for name, each in strict["components"]["schemas"].items():
        if "properties" in each and not name.endswith("Form"):  # GROBID's clients may send any field.
            each.setdefault("additionalProperties", False)
    schema = schemathesis.openapi.from_dict(strict)
    schema.config.update(base_url=server.url)
    schema.config.generation.update(with_security_parameters=False)
    return schema


@pytest.fixture
def realistic(library, request):
    """Adds the ids of two papers, of which the first has two mentions, an edit and a decision to undo."""
    generator, source = random.Random(request.node.name), f"{request.node.name}.ris"
    entries = (f"TY  - BOOK\nTI  - {generator.randbytes(20).hex(' ', 4)}\nER  - \n" for _ in range(3))
    library.import_file((io.BytesIO("".join(entries).encode()), source))
    *merged, second = (each.id for each in library.objects(source=source))
    library.set(merged[0], {"year": 2000})
    first = library.merge(*merged)
    others = [each.id for kind in ("paper", "person", "product") for each in list(library.objects(kind=kind))[:3]]
    firsts, seconds = [first, *others], [second, *others]
    return REALISTIC | {
        "id": firsts,
        "first": firsts,
        "other": seconds,
        "second": seconds,
        "ids": [[second], others[:1]],
    }


@st.composite
def make_realistic(draw, operation, values):
    """Draw a valid case, and put realistic values in it."""
    case = draw(operation.as_strategy())
    if operation.path.endswith("/remove"):  # Its fields are optional, but one is needed.
        case.body = {"ids": []}
    for part in case.path_parameters, case.query, case.body:
        if isinstance(part, dict):
            part |= {name: draw(st.sampled_from(values[name])) for name in part if name in values}
    return case


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_keeps_to_the_description(schema, session, realistic, name):
    path, method = OPERATIONS[name]
    operation, statuses = schema[path][method], []

    def check(cases):
        @seed(SEED)
        @settings(
            max_examples=CASES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases)
        def send(case):
            headers = {"Authorization": f"Bearer {TOKEN}"}
            answer = case.call_and_validate(session=session, headers=headers, excluded_checks=CHECKS_LEFT_OUT)
            assert str(EXAMPLES).encode() not in answer.content
            statuses.append(answer.status_code)

        send()

    check(make_realistic(operation, realistic | REALISTIC_FOR.get(name, {})))
    assert 200 in statuses
    check(operation.as_strategy())
    if operation.body or operation.query or operation.path_parameters:
        check(operation.as_strategy(schemathesis.GenerationMode.NEGATIVE))


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_asks_for_the_token_as_described(schema, session, name):
    path, method = OPERATIONS[name]
    case = schema[path][method].Case(path_parameters=dict.fromkeys(re.findall(r"{(\w+)}", path), 1))
    answer = case.call(session=session)
    assert answer.status_code == 401
    case.validate_response(answer, checks=[content_type_conformance, response_schema_conformance])


@pytest.mark.parametrize("path", DESCRIPTION["paths"])
def test_another_method_is_told_the_described_ones(server, session, path):
    answer = session.options(server.url + re.sub(r"{\w+}", "1", path), headers={"Authorization": f"Bearer {TOKEN}"})
    allowed = set(answer.headers["allow"].lower().split(", ")) - {"head"}
    assert (answer.status_code, allowed) == (405, set(DESCRIPTION["paths"][path]))


def test_the_description_is_valid_and_has_plain_names(schema):
    schema.validate()
    assert [name for name in DESCRIPTION["components"]["schemas"] if not name.isalpha()] == []
    assert len(OPERATIONS) == sum(map(len, DESCRIPTION["paths"].values()))


@pytest.mark.parametrize("name", ["Texts", "Result", "Deduplicated", "Catalogue"])
def test_the_examples_fit_their_schemas(name):
    for example in DESCRIPTION["components"]["schemas"][name]["examples"]:
        jsonschema.validate(example, {"$ref": f"#/components/schemas/{name}", "components": DESCRIPTION["components"]})


def test_the_operations_keep_their_ids():
    """Generated clients name their methods after these, so a function's new name needs the old `operation_id`."""
    published = """
        describe_service list_kinds extract_text extract_files dedupe_files catalogue_pages
        add_files add_text list_objects show_object set_fields unset_fields remove_objects export_objects
        survey_library build_index compute_stats list_most_cited list_doubts list_groups compare_objects explain_object
        merge_objects keep_apart split_object list_decisions undo_decision count_records
    """
    assert set(published.split()) <= set(OPERATIONS)
