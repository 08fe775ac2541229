"""What a type checker knows of records. Check it with: mypy --strict typed_records.py"""

import sys
from typing import Any, assert_type

import ecrf


def cite(result: ecrf.Result[ecrf.CslItem]) -> str:
    """A short citation, such as "Knuth 1984"."""
    family = assert_type(result.record["author"][0]["family"], str)
    year = assert_type(result.record["issued"]["date-parts"][0][0], int)
    return f"{family} {year}"


def misspell(result: ecrf.Result[ecrf.CslItem]) -> None:
    print(result.to_dict()["record"]["auther"])  # type: ignore[typeddict-item]


def list_addresses(paper: str) -> list[str]:
    """The e-mail addresses of a paper's authors. The record of a header has them, and that of a citation does not."""
    [header] = ecrf.load("header").extract_file(paper)
    authors = assert_type(header.record, ecrf.HeaderRecord).get("author", [])
    return [address for author in authors for address in author.get("email", [])]


def read(kind: str, text: str) -> None:
    """With a kind that is known only at run time, a record may have any keys."""
    result = ecrf.load(kind).extract(text)
    assert_type(result.record, Any)
    ecrf.write([result], sys.stdout, format="jsonl")


if __name__ == "__main__":
    results = ecrf.load("citation").extract_many(["D. Knuth. Literate programming. The Computer Journal, 1984."])
    print(cite(assert_type(next(results), ecrf.Result[ecrf.CslItem])))
