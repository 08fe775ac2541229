"""Tries limits at their value and just past it, under a cap on memory and time: python -m tests.fuzz.limits [NAME]...

Prints a line of JSON for each trial. A trial takes a size, and returns False if the input was left out with no error.
"""

import gzip
import io
import json
import os
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path

import ecrf
from ecrf import limits
from tests.document.pdf.writer import lines, pdf, text
from tests.fuzz.guard import cpu_limit

MEMORY, SECONDS = 8 << 30, 300
KIND = 'name = "a"\n[attributes]\na = {role = "key"}\n'
LIST = ["References", *(f"[{n}] A. Oake. Counting moths. Moth Journal, 199{n}." for n in (1, 2, 3))]
WORD = [[{"word": "a"}]]


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def extract(kind, name, content):
    return list(ecrf.load(kind).extract_file(saved(name, content), on_error=fail))


def fail(problem):
    raise problem


def imported(name, content):
    with ecrf.Database(f"{len(os.listdir())}.db") as database:
        database.import_file(saved(name, content), on_error=fail)
        return [each.record for each in database]


def is_bold(css, body="<p>Ann Oake"):
    return extract("homepage", "a.html", f"<style>{css}</style>{body}")[0].runs[0].look.bold


def trained(text="a", **entries):
    kind = ecrf.Kind(**{"name": "a", "attributes": {"a": {"role": "key"}}} | entries)
    return ecrf.train(kind, [ecrf.Example(text, (ecrf.Span("a", 0, 1),))], max_iterations=1)


def kind_file(content):
    return ecrf.train(saved("a.toml", content), saved("corpus", "<a>b</a>"), max_iterations=1)


def mined(name, value):
    page = f"<h1>Camera</h1><table><tr><th>Zoom<td>5x<tr><th>{name}<td>{value}<tr><th>Weight<td>300 g</table>"
    found = ecrf.mine([saved("a.html", page), saved("b.html", page + "<p>b")], lexicon=["zoom", "weight", "sensor"])
    return any((each.feature, each.value) == (name, value) for each in found.tuples["a.html"])


def inherits(count):
    parents = "".join(f"@xdata{{p{n}, xdata = {{p{n + 1}}}}}\n" for n in range(1, count))
    library = f"@book{{a, title = {{Moths}}, xdata = {{p1}}}}\n{parents}@xdata{{p{count}, publisher = {{Fjord}}}}"
    return "publisher" in imported("a.bib", library)[0]


def long_key(parts):
    """No entry of a kind lies so deep, so reaching that complaint is success."""
    try:
        kind_file(KIND + ".".join("b" * parts) + " = 1")
    except ecrf.EcrfError as error:
        if "takes only a role" not in str(error):
            raise


def unpacks(size):
    """The file's own size adds to the room, so past the allowance means well past it."""
    count = (size if size <= limits.UNPACKED_ALLOWANCE else 2 * size) >> 16
    packed = gzip.compress(b" " * 65535 + b"\n") * (count - 1) + gzip.compress(b"<title>a</title>")
    ecrf.evaluate("citation", saved("a.gz", packed))


def nested(depth):
    return {"a": nested(depth - 1)} if depth else "b"


def graph_weight(weight):
    ecrf.FactorGraph().add_weights([weight])


def words(size):
    return ("Sensor size " * size)[: size - 1] + "s"


def padded(start, size, padding=" "):
    return start + padding * (size - len(start))


# {constant: (trial, part of the message past the limit; or None where the input is left out)}
QUICK = {
    "MAX_PAGE_DEPTH": (lambda n: extract("homepage", "a.html", "<div>" * (n - 2) + "a"), "nested over"),
    "MAX_ATTRIBUTES": (
        lambda n: extract("homepage", "a.html", f"<p {' '.join(f'a{i}' for i in range(n))}>a"),
        "attributes",
    ),
    "MAX_SELECTOR_CHARACTERS": (lambda n: is_bold(padded("body", n - 1) + "p{font-weight: bold}"), None),
    "MAX_NAME_CHARACTERS": (lambda n: mined(padded("Sensor s", n, "a"), "12 mm"), None),
    "MAX_VALUE_CHARACTERS": (lambda n: mined("Sensor", padded("12 m", n, "m")), None),
    "MAX_MACRO_CHARACTERS": (
        lambda n: imported("a.bib", f"@string{{m = {{{'a' * n}}}}}\n@book{{a, title = {{b}}, abstract = m}}"),
        "a macro has over",
    ),
    "MAX_ANCESTORS": (inherits, None),
    "MAX_KIND_ENTRIES": (lambda n: trained(words={f"a{i}": ["a"] for i in range(n)}), "more than"),
    "MAX_PHRASE_CHARACTERS": (lambda n: trained(words={"a": [words(n)]}), "an entry of over"),
    "MAX_KEY_PARTS": (long_key, "a key has over"),
    "MAX_PATTERN_CHARACTERS": (lambda n: trained(patterns={"a": "a" * n}), "no string of"),
    "MAX_PATTERN_REPEATS": (lambda n: trained(patterns={"a": f"a{{{n}}}"}), "repeats"),
    "MAX_PATHS": (lambda n: ecrf.CRF().fit(WORD * 2, [["x"], ["y"]]).predict_nbest([WORD[0] * 15], n=n), "paths"),
    "MAX_FEATURE_DEPTH": (lambda n: ecrf.CRF().fit([[{"a": nested(n)}]], [["x"]]), "nested"),
    "MAX_THREADS": (lambda n: ecrf.CRF(n_jobs=n).fit(WORD, [["x"]]), "threads"),
    "MAX_PENALTY": (lambda n: ecrf.CRF(c2=n).fit(WORD, [["x"]]), "c2 is"),
    "MAX_SEQUENCE_WEIGHT": (lambda n: ecrf.CRF().fit(WORD, [["x"]], sample_weight=[n]), "the weight"),
    "MAX_GRAPH_MAGNITUDE": (graph_weight, "at most"),
}
# These are quick only past the limit.
LARGE = {
    "MAX_BLOCK_CHARACTERS": (lambda n: extract("citation", "a.txt", words(n)), "characters"),
    "UNPACKED_ALLOWANCE": (unpacks, "unpacks to over"),
    "MAX_PAGE_BYTES": (lambda n: extract("homepage", "a.html", padded("<p>a", n)), "larger than"),
    "MAX_PAGE_TAGS": (lambda n: extract("homepage", "a.html", "<p>a" * n), "tags"),
    "MAX_PDF_PAGES": (
        lambda n: extract("citation", "a.pdf", pdf(*[lines(50, 50, ["Moths fly."])] * (n - 1), lines(50, 50, LIST))),
        "pages; split it",
    ),
    "MAX_MINED_PAGES": (
        lambda n: ecrf.mine([saved(f"{i}.html", f"<dl><dt>Weight<dd>{i} g<dt>Zoom<dd>5x") for i in range(n)]),
        "pages for one product",
    ),
    "MAX_ENTRY_CHARACTERS": (
        lambda n: imported("a.jsonl", padded('{"title": "a", "abstract": "', n - 2, "a") + '"}'),
        "an entry is longer",
    ),
    "MAX_KIND_CHARACTERS": (
        lambda n: kind_file((KIND + (padded("#", 9999) + "\n") * (n // 10_000))[: n - 1] + "\n"),
        "more than",
    ),
    "MAX_LABELS": (lambda n: ecrf.CRF(max_iterations=1).fit(WORD * n, [[str(i)] for i in range(n)]), "labels"),
    "MAX_GRAPH_STATES": (lambda n: ecrf.FactorGraph().add_variables(2, [n - 2, 2]), "states"),
}


class Zeros(io.RawIOBase):
    """A stream of a PDF, then padding."""

    def __init__(self, size):
        self.head, self.left = io.BytesIO(pdf(lines(50, 50, ["Counting Moths", "Ann Oake"]))), size

    def read(self, size):
        size = min(size, self.left)
        self.left -= size
        return self.head.read(size).ljust(size, b"\0")


def dense_page(count):
    rows, rest = divmod(count, 1002)  # with each row's line end
    return pdf(b"".join(text(5, 5 + 3 * row, words(1000 if row < rows else rest), 0.9) for row in range(rows + 1)))


SLOW = {
    "MAX_PIPED_BYTES": (lambda n: list(ecrf.load("header").extract_file(Zeros(n))), "give it as a file"),
    "MAX_HOMEPAGE_LINES": (lambda n: "Oake" in extract("homepage", "a.txt", "a\n" * (n - 1) + "Oake")[0].text, None),
    "MAX_PDF_PAGE_CHARACTERS": (lambda n: extract("header", "a.pdf", dense_page(n)), "characters"),
    "MAX_STYLE_BYTES": (lambda n: is_bold(padded("p{font-weight: bold}", n)), None),
    "MAX_SELECTOR_STEPS": (  # Each element costs a step for each rule.
        lambda n: is_bold("u{font-weight: bold}" + "p{display-x: 0}" * 1000, "<u>a</u>" + "<p>a" * ((n - 1) // 1000)),
        None,
    ),
    "MAX_MINED_FRAGMENTS": (
        lambda n: ecrf.mine(
            saved(
                "a.html", "<table>" + "".join(f"<tr><td>Size {i}<td>{i} mm" for i in range(n // 2)) + "<p>a" * (n % 2)
            )
        ),
        "pieces of text",
    ),
}
TRIALS = QUICK | LARGE | SLOW


def outcome(name, past):
    start, is_limit = time.process_time(), False
    try:
        with cpu_limit(SECONDS):
            found = "left out" if TRIALS[name][0](getattr(limits, name) + past) is False else "done"
    except ecrf.EcrfError as error:
        found, is_limit = str(error), isinstance(error, ecrf.LimitError)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    seconds = round(time.process_time() - start, 2)
    return {"name": name, "past": past, "outcome": found, "LimitError": is_limit, "seconds": seconds, "MB": peak}


def main(names):
    """NAME tries both sides, and NAME+ only the far one."""
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    warnings.simplefilter("ignore", ecrf.EcrfWarning)
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in names:
            for past in (True,) if name.endswith("+") else (False, True):
                print(json.dumps(outcome(name.removesuffix("+"), past)), flush=True)
        os.chdir(home)


if __name__ == "__main__":
    main(sys.argv[1:] or TRIALS)
