import pickle

import pytest

from ecrf.document.html import read_page
from ecrf.parallel.transfer import copy_page, open_in_worker


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("href", "applies"),
    [
        ("a.css", True),
        ("./Café%20files/b.css?v=1&amp;w", True),
        ("Café files\\b.css", True),
        ("absent/../a.css", True),
        ("../outside.css", False),
        ("absent.css", False),
        ("Q&amp;A.css", True),
        ("A&notes.css", True),
    ],
)
def test_a_copy_reads_as_the_page_does_in_its_folder(tmp_path, href, applies, encoding):
    (tmp_path / "shop/Café files").mkdir(parents=True)
    for name in "shop/a.css", "shop/Café files/b.css", "shop/Q&A.css", "shop/A&notes.css", "outside.css":
        (tmp_path / name).write_text("p { font-weight: bold }", "utf-8-sig")
    page = tmp_path / "shop/page.html"
    page.write_text(f'<link rel="StyleSheet" href="{href}"><p>Kettle</p>', encoding)
    copy = pickle.loads(pickle.dumps(copy_page(page, "page")))
    with open_in_worker(copy) as file:
        read = read_page(file, source="page")
    assert read == read_page(page, source="page")
    assert read.fragments[0].look.bold == bool(copy.sheets) == applies
