import gzip
import tracemalloc

import pytest

from ecrf.errors import EcrfError
from ecrf.formats.readers import read_library

HEAD = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n'
GOOD = '<book key="good"><title>Walls.</title></book>\n'


def test_a_gzipped_dump_with_entities_and_no_dtd(read):
    text = f"""{HEAD}<inproceedings key="conf/m/1"><author>J&ouml;rg M&uuml;ller</author><author>Wei Wang 0001</author>
<title>H<sub>2</sub>O &amp; <i>flour</i>.</title><pages>1-9</pages><year>1999</year><booktitle>MILL</booktitle>
<crossref>conf/m</crossref><ee>https://doi.org/10.5555/m.1</ee></inproceedings><www key="homepages/1">
<author>Wei Wang 0001</author><title>Home Page</title></www>
<proceedings key="conf/m"><title>Proceedings of Milling</title></proceedings>
</dblp>"""
    library = read(gzip.compress(text.encode("latin-1")), "dblp.xml.gz")
    assert (library.ids, library.damages) == (["conf/m/1", "conf/m"], [])
    assert library.records[0] == {
        "type": "paper-conference",
        "author": [{"family": "Müller", "given": "Jörg"}, {"family": "Wang", "given": "Wei"}],
        **{"title": "H₂O & flour", "page": "1-9", "container-title": "MILL", "DOI": "10.5555/m.1"},
        **{"issued": {"date-parts": [[1999]]}, "event-title": "Proceedings of Milling"},
        "custom": {"crossref": "conf/m"},
    }


@pytest.mark.parametrize("doctype", ['SYSTEM "{0}/own.dtd"', '[<!ENTITY own SYSTEM "{0}/own.txt">]'])
def test_no_other_file_is_loaded(read, tmp_path, doctype):
    (tmp_path / "own.dtd").write_text('<!ENTITY own "loaded">')
    (tmp_path / "own.txt").write_text("loaded")
    record = '<book key="a"><title>&own;</title></book>\n'
    library = read(f'<?xml version="1.0"?><!DOCTYPE dblp {doctype.format(tmp_path)}><dblp>\n{record}{GOOD}</dblp>')
    assert (library.ids, library.damaged_lines) == (["good"], [2])
    assert "undefined entity" in library.damages[0]


@pytest.mark.parametrize("damaged", ["<title>R & D</title></book>", "<title>Open</book>", "<title>Cut"])
def test_a_damaged_record_costs_itself_alone(read, damaged):
    library = read(f'{HEAD}{GOOD}<book key="a">{damaged}\n{GOOD}</dblp>')
    assert (library.ids, library.damaged_lines) == (["good", "good"], [5])


def test_a_dump_that_is_cut_short_says_so(read):
    assert read(HEAD + GOOD).damages == ["4: the file ends before </dblp>; fetch it again"]


def test_other_xml_is_refused(read):
    with pytest.raises(EcrfError, match="no <dblp> element"):
        read('<?xml version="1.0"?><records><record/></records>')


def test_memory_does_not_grow_with_the_dump(tmp_path):
    def peak(records):
        path = tmp_path / "dblp.xml.gz"
        path.write_bytes(gzip.compress(f"{HEAD}{(GOOD + ' ' * 10_000) * records}</dblp>".encode(), 1))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_library(path)) == records
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2000) < 1.5 * peak(500)
