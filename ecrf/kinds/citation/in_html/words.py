"""Classes of words that distinguish a page's sections and lines. The models see the classes, never the words."""

import re

from ecrf.text.patterns import word_set

WORD = re.compile(r"[^\W\d_]+|\d+")
YEAR = re.compile(r"(?<!\d)(?:19[4-9]\d|20[0-4]\d)(?!\d)|['’`]\d\d\b|\b[A-Z]{3,8} ?\d\d\b")
PAGES = re.compile(r"\d ?[-–]+ ?\d|\d ?\(\d")
ACRONYM = re.compile(r"\b[A-Z][a-z]{0,4}[A-Z]{2}")


def _map_to_classes(**words: str) -> dict[str, str]:
    """Map each word to its class. Each keyword names a class, and its value lists the words."""
    return {word: name for name, listed in words.items() for word in listed.split()}


# The words of links to a publication's files.
LINK_WORDS = word_set(
    """
    pdf ps postscript gz gzip gzipped compressed dvi html bib bibtex tex cite citation abstract abs arxiv doi link url
    code source slides ppt pptx poster video talk demo paper project page website site webpage web blog post data
    dataset supplementary supplement supp material appendix preprint full text version extended download artifact
    online available here is in format file press tweet github openreview publisher official acm dl ieee springer
    journal errata presentation tool local copy k kb kbytes mb mbyte mbytes bytes details more view read tr tech report
    """
)
# The words of headings: over publications ("works"), over other lists, and over either ("research").
HEADINGS = _map_to_classes(
    works="""
    publication publications papers paper articles books book preprints preprint bibliography reports chapters
    manuscripts writings monographs proceedings journal journals refereed pubs textbooks publikationen
    veröffentlichungen publicaciones pubblicazioni publicações publicaties
    """,
    others="""
    news talks talk presentations lectures seminars tutorials teaching courses course classes students student advisees
    alumni postdocs members people collaborators education degrees awards honors honours grants funding service
    services activities committees committee experience employment positions appointments contact address biography bio
    about interests interest links hobbies personal software patents press media updates announcements events
    affiliations memberships editorial editor reviewer reviewing supervised supervision posts blog misc miscellaneous
    background support sponsors visitors group information projects project
    """,
    research="research work works thesis dissertation theses",
)
# Words that hint at what a line is about.
CUES = _map_to_classes(
    venue="""
    proceedings proc conference conf journal transactions trans symposium symp workshop letters annals review
    advances acm ieee siam arxiv preprint lncs magazine communications bulletin neurips icml iclr cvpr aaai
    """,
    publisher="press springer verlag wiley kluwer publishers publishing addison prentice kaufmann mcgraw elsevier isbn",
    numbers="pp vol volume pages eds edition",
    status="appear submitted forthcoming appeared published",
    report="report tr technical manuscript",
    thesis="thesis dissertation",
    degree="phd ph ms msc bs bsc ba ma master masters student students advisor advised postdoc",
    person="i my me we our he she his her you your am dr",
    verb="is are was were has have will been can this these that which it",
    news="accepted congratulations joined received gave new excited happy released",
    talk="talk talks invited keynote seminar colloquium lecture tutorial panel",
    course="course fall spring winter autumn semester cs instructor",
    role="chair member committee editor reviewer pc professor director fellow organizer board intern",
    prize="award prize fellowship grant nsf oral spotlight",
    place="university department institute college school",
    contact="phone email fax office mail copyright updated modified",
    joint="with joint",
    month="""
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec
    """,
)
SMALL_WORDS = word_set("a an the of for in on to via from by at using towards through under over as is")
