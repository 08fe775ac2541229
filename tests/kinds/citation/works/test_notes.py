from ecrf.extraction.parts import ListedBlock
from ecrf.kinds.citation.works.notes import Note, gather_citations

LIST = ["Smith, J. (2004). Mills of the north. York: Ouse Press."]
BOOK = "Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12."


def gather(*notes, references=()):
    numbered = [Note(str(number), text) for number, text in enumerate(notes, 1)]
    return list(gather_citations(map(ListedBlock, references), numbered, "paper.pdf"))


def test_the_works_of_notes_follow_the_list():
    listed, noted = gather("See Smith 2004: 12.", "The mill was sold soon after.", BOOK, references=LIST)
    assert (listed.number, listed.text, noted.number) == (1, LIST[0], 2)
    assert noted.text.endswith(BOOK)
