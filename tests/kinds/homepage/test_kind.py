"""The shipped model on invented pages, and its floors on real ones."""

import io
import json

import pytest

import ecrf
from benchmarks.accuracy.homepages import value_scores
from training.homepage.pages import read_gold

THEME = """<!doctype html><html><head><title>About - Maren Holtvik</title></head><body>
<nav><ul><li><a href="/">about</a><li><a href="/p">publications</a><li><a href="/t">teaching</a></ul></nav>
<h1>Maren Holtvik</h1>
<p>I am a postdoctoral researcher in the <a href="/g">Glacier Physics Group</a> at <a href="/u">Uppsala University</a>,
working with Prof. Ivo Brandt. Previously I was a visiting scholar at Brown University.
I received my PhD in Geophysics from the University of Leeds in 2021.</p>
<a href="mailto:%6Daren.holtvik@geo.example.se"><i class="icon"></i></a>
<h2>Students</h2><ul><li>Tom Reyes (treyes@geo.example.se)<li>Li Fang, PhD student</ul>
<footer>© 2024 Maren Holtvik. Powered by Jekyll.</footer></body></html>"""

DIRECTORY = """<html><head><title>Dele Akintola | Chemistry | Westbrook University</title></head><body>
<a href="#m">Skip to main content</a><ul><li>Admissions<li>Academics<li>Research<li>People<li>Give</ul>
<h1>Dele Akintola, Ph.D.</h1><div>Associate Professor</div><div>Department of Chemistry</div>
<dl><dt>Email<dd><a href="mailto:dakintola@westbrook.edu">dakintola@westbrook.edu</a><dt>Phone<dd>614-555-0142
<dt>Office<dd>218 Harlan Hall</dl>
<h2>Education</h2><ul><li>Ph.D., Chemistry, Duke University, 2008<li>B.S., Rice University, 2002</ul>
<h2>Research</h2><p>Our group studies catalysts that work in water.</p>
<footer><p>Westbrook University<br>100 College Road<br>Dayton, OH 45402<br>Phone: 614-555-0100</p>
<p>Questions? webmaster@westbrook.edu</p><p>© 2025 Westbrook University</p></footer></body></html>"""

OLD = """<TITLE>Home Page of Ruth P. Ellery</TITLE><H1>Ruth P. Ellery</H1>
Professor<BR>Computer Science Department<BR>University of Idaho<BR>Moscow, ID 83844<P>
Phone: (208) 555-0111<BR>Fax: (208) 555-0199<BR>E-mail: ellery at cs dot uidaho dot edu<P>
Secretary: Joan Pike, (208) 555-0123<HR>Last modified: May 1996"""

NO_OWNER = (
    "<title>Lentil soup</title><h1>Lentil soup</h1><p>Rinse the lentils and simmer them for 20 minutes.</p>",
    "<title>404 Not Found</title><h1>Not Found</h1><p>The requested URL was not found on this server.</p>",
    "<title>Acme Tools</title><h1>Acme Tools</h1><p>Free shipping.</p><p>Call (208) 555-0111 or sales@acme.com</p>",
    """<title>Department of Physics</title><h1>Department of Physics</h1><h2>Faculty</h2><p>Ann Roe<br>Professor<br>
    roe@x.edu<p>Bo Lund<br>Lecturer<br>lund@x.edu<p>Carl Diaz<br>Associate Professor<br>diaz@x.edu""",
)


def read(page):
    (result,) = ecrf.load("homepage").extract_file(io.BytesIO(page.encode()), source="page.html")
    return result


def test_a_theme_with_its_facts_in_prose():
    assert read(THEME).record == {
        "name": ["Maren Holtvik"],
        "designation": ["postdoctoral researcher"],
        "affiliation": ["Glacier Physics Group", "Uppsala University"],
        "email": ["maren.holtvik@geo.example.se"],
        "education": ["PhD in Geophysics from the University of Leeds in 2021"],
    }


def test_a_directory_entry_without_the_footers_contacts():
    record = read(DIRECTORY).record
    assert record["name"] == ["Dele Akintola"]
    assert record["designation"] == ["Associate Professor"]
    assert (record["email"], record["phone"]) == (["dakintola@westbrook.edu"], ["614-555-0142"])
    assert record["office"] == ["218 Harlan Hall"]
    assert len(record["education"]) == 2


def test_an_old_page_without_the_secretarys_number():
    result = read(OLD)
    record = result.record
    assert (record["name"], record["secretary"]) == (["Ruth P. Ellery"], ["Joan Pike"])
    assert (record["phone"], record["fax"]) == (["(208) 555-0111"], ["(208) 555-0199"])
    assert record["email"] == ["ellery@cs.uidaho.edu"]
    assert result.confidence > 0.5


def test_plain_text():
    text = "Ruth Ellery\nProfessor\nUniversity of Idaho\nEmail: ellery@uidaho.edu"
    (result,) = ecrf.load("homepage").extract_text(text)
    assert (result.record["name"], result.record["email"]) == (["Ruth Ellery"], ["ellery@uidaho.edu"])


def test_facts_that_only_the_markup_has():
    person = json.dumps({"@type": "Person", "name": "Ruth Ellery", "email": "mailto:ellery@uidaho.edu"})
    page = f"""<html><title>Ruth Ellery</title><script type="application/ld+json">{person}</script>
        <p>I am a lecturer at the University of Idaho."""
    record = read(page).record
    assert (record["name"], record["email"]) == (["Ruth Ellery"], ["ellery@uidaho.edu"])


@pytest.mark.parametrize("page", NO_OWNER)
def test_a_page_with_no_owner_is_not_sure(page):
    assert read(page).confidence < 0.3


def test_floors(data):
    gold = read_gold(data, "test")
    results = ecrf.load("homepage").extract_files([data / "homepages" / page["file"] for page in gold])
    scores = value_scores(gold, [result.record for result in results])
    floors = {"all": 88, "modern": 83, "name": 95, "email": 94, "phone": 92}
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}


def test_a_known_person_makes_the_name_surer(tmp_path):
    def name_confidence(extractor):
        result = extractor.extract("Notes\nMaren Holtvik\nUppsala University\nice")
        return sum(span.confidence for span in result.spans if span.label == "name")

    with ecrf.Database(tmp_path / "people.db") as database:
        database.add(ecrf.load("homepage").extract("Maren Holtvik\nProfessor\nUppsala University"))
        assert name_confidence(ecrf.load("homepage", database=database)) > name_confidence(ecrf.load("homepage"))
