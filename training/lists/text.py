"""Invented text that stands around and among references: sentences, headings, running heads and stray notes."""

import re
from random import Random

from ecrf.kinds.citation.in_text.words import DIVISION_WORDS, LIST_HEADINGS, SECTION_WORDS


def _split_choices(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\n", "|").split("|") if part.strip()]


# Patterns are separated by "|" or a line end. In each, % stands for a phrase from a real title, @ for a family name, #
# for a small number and $ for a year.
# A real at sign is written ".at.".
_OPENERS = _split_choices("""
    We show that|In this paper we argue that|It is clear that|However,|Our results suggest that|As shown in Fig. #,
    @ et al. ($) found that|In contrast,|Note that|For each %,|Since $,|Finally,|This means that|According to @ ($),
    On the other hand,|If % is small, then|Table # shows that|In practice|Taken together,|By Lemma #,|I think
""")
_VERBS = _split_choices("""
    is|are|was measured with|were taken from|depends on|can be used for|has little effect on|agrees with|remains
    may explain|does not change|increases with|gives|requires|leads to|was set to # for|follows from|should include
    will be studied along with|differs from|contains # samples of|took # hours per|outperforms|reduces|covers
""")
_ENDINGS = _split_choices(""".|.|.|.|.|.| [#].| [#, #].| (@, $).| (@ and @ $; @ $).|, which is not %.| in all # cases.
    , as we have seen.|, but % is not.| (see Section #).| and %.|, where n = #.|:|?| by #.# percent.""")
_SENTENCES = _split_choices("""
    We thank @ and @ for helpful comments on %.|This work was supported by the @ Foundation under grant #-#.
    The authors declare no competing interests.|The authors are grateful to the staff of @ University.
    Data are available from the corresponding author on request.|All authors read and approved the manuscript.
    J. @ received the Ph.D. degree from @ University in $.|Her research interests include % and %.
    Received # March $; accepted # June $|Figure #: % for %.|Table #. % by %|Fig. #. The % of %.
    This article is distributed under the terms of an open licence.|Thanks to @ for %.|Future work will address %.
    Wir danken @ für die Hinweise zu %.|Diese Ergebnisse zeigen, dass % nicht von % abhängig ist.
    Die Daten wurden im Jahr $ erhoben und werden hier beschrieben.|Nous remercions @ pour son aide.
    Cette étude montre que % est lié à %.|Les résultats ne sont pas encore connus.|Este trabajo fue financiado por @.
    Los datos muestran que % es mayor que %.|I risultati sono in accordo con %.|Os dados não são públicos.
    Мы показали, что это не зависит от выбора метода.|本文的结果表明，该方法在多数情况下是有效的。
""")
_LEAD_INS = _split_choices("""
    Here are the references:|Here is the list you asked for:|Hi @,|Dear @,|Please find the papers on % below.
    The following sources were used:|See the works listed below.|Some reading on %:|These are the ones I could find:
    Sure! Here are # papers about %:|My sources are as follows:|Entries marked with an asterisk are required reading.
    Of course. Below is a list of works on %:|References for my essay on %|Reading for the course on %|Papers about %
""")
_SIGN_OFFS = _split_choices("""
    Let me know if you need more.|Hope this helps!|Best regards,|Thanks,|I will send the rest next week.|Best wishes, @
    Please check that these are all in the library.|Copyright $ @ Press. All rights reserved.|Last updated # May $
    These should be a good place to start.|Would you like more on %?|Do you want me to add % as well?|See you on Monday.
    Department of %, University of @, @ #0#, USA|Email address: @.at.example.edu|E-mail address: @#.at.example.org
    Correspondence to: A. @, Institute of %, @|Received # May $; revised # June $; accepted # July $
""")
_STRAYS = _split_choices("""
    TODO check this one|hello world|asdf qwer zxcv|lorem ipsum dolor sit amet|???|n/a|citation needed|see above|foo bar
    this is not a %|This line is not a %.|remember to buy % and %|ask @ about %|(missing)|%|%|% %|just some words here
    The % is on the table.|xxx|TBD|Call @ at # tomorrow|I could not find this one|not sure about the next entry|!!! ###
    Some random text.|What a nice day it is!|test|The small red hen walks past the old barn.|Nothing to see here|# # #
""")
_SHORT_REFERENCES = _split_choices("""
    Ibid.|Ibid., p. #.|Ibid., #–#.|Id. at #.|@, op. cit., p. #.|@, %, #.|A. @, private communication.|@ ($)|@ et al. $
    J. @ (unpublished).|@ v. @, # U.S. # ($).|@ Act $, c. #.|@, %
    ISO #:$, %|RFC #: %|%. https://example.com/@|@, B. (n.d.). %.|@, C. (in press). %. %.|@ $, %
    @ Council. %. @|National @ Society. %. @: @ Press|@, D. %. @ University Press.|@ E, @ F. %. Unpublished
""")
_LINKS = _split_choices("""
    https://www.example.org/@/#|doi:10.#1#/@.$.#|https://doi.org/10.#1#/j.@.$.0#.#|10.1#0#/@#-#|arXiv:1#.0#1#
    http://@.edu/papers/@$.pdf|www.@.com|https://arxiv.org/abs/2#0.0#1#
""")
_DIVISIONS = _split_choices("""
    Primary Sources|Secondary Sources|Journal Articles|Books and Chapters|Conference Papers|Online Resources|$|$|Week #
    Chapter #|Part #: %|Peer-reviewed publications|Unpublished works|Other sources|Technical Reports|Required reading
""")
_RUNNING_HEADS = _split_choices("""
    @ et al.|A. @ and B. @|%|%|Journal of % # ($) #–#|A. @ et al. / % # ($) #–#|References|Bibliography
    VOL. #, NO. #, MAY $|Preprint submitted to %|Downloaded from example.org on # June $|Chapter #. %|© $ @ Press|@: %
    Published as a workshop paper at @ $|Under review at @ $|VOL. # NO. # @: % #|@ & @   %   [Page #]
    Accepted manuscript
    J. @. Res. $, #, #0#−#1#|DOI: 10.#1#/@.#b0#|%, Vol #, May $|@ et al. % ($) #:#|Draft of # May $|工 程 学 报 $ 年
    Authorized use limited to @ University. Downloaded on May #, $.|https://doi.org/10.#1#/@.$.#  Page # of #|第 # 卷
""")
# Heads and feet that cite the article itself, or stamp its download.
_IMPRINTS = _split_choices("""
    % #, #–#, October #, $|% #, #0#–#1#, May #, $|@ Reports #, #–#, June #, $|% ($) #:#–#|%, Vol. #, No. #, $
    DOI: 10.#1#/@.@.#b0#0#|dx.doi.org/10.#1#/@#0#|https://doi.org/10.#1#/s#0#-#|J. @. Chem. $, #, #0#−#1#
    Licensed to: @ University. Downloaded on April #,$ at #:#:# UTC. Restrictions apply.|% VOL. #, NO. #, JULY $
    Authorized licensed use limited to: @ Library. Downloaded on June #,$ at #:#:# UTC.
    This content downloaded from #.#.#.# on Mon, # May $ #:#:# UTC
""")
_WEB_PAGES = _split_choices("""
    @ ($) %.|@ (no date) %.|@ (n.d.) % %.|@ Trust ($) % and %.|Office for % ($) %.|@ Council. ($). %.|@. $. “%.”
""")
_VISITS = _split_choices(
    """(Accessed: # May $).|(Accessed: # January $).|[Accessed # June $].|(accessed October #, $)."""
)
_LINK_LABELS = _split_choices("""
    Google Scholar|Google Scholar|Article|Book|Chapter|PubMed|PubMed Central|CAS|ADS|MATH|MathSciNet|CrossRef|Crossref
    [CrossRef]|[PubMed]|[Google Scholar]|Web of Science|View in Scopus|View PDF|Full Text|Medline|Digital Library
    Google Scholar|Scopus (#)|View article|Free Full Text|Abstract|ISI|Cross Ref|Publisher Full Text|OpenURL|WorldCat
    [PMC free article]|Search in Google Scholar|Go to reference|Find it in your library|Export|Web of Science®|Context
""")
_LINK_LINE = re.compile(
    r"(?i)(?:(?:{})[ |,·]*)+".format("|".join(re.escape(label).replace(r"\#", r"\d+") for label in set(_LINK_LABELS)))
)
_TITLES = _split_choices("""
    My reading list|Sources for chapter #|Notes on %|Lecture notes, spring $|Essay plan $|Draft of # March $|%
    Things to read|To cite|Project %, $|Could you check these|Please convert this to BibTeX|What is this paper about?
    Can you find the following|I need this in another style|Found this yesterday|Meeting with @, # June $|Handout #
    @'s suggestions|Exported on # May $|Course outline $|The paper I mentioned|This one is from @.|Here is some text.
""")
_ADDRESS_STARTS = _split_choices("""
    https://doi.org/10.#1#/|https://doi.org/10.#1#/|doi:10.#1#/|doi: 10.#1#/|DOI 10.#1#/|http://dx.doi.org/10.#1#/
""")
_DOI_ENDS = _split_choices(
    """j.@.$.0#.0#|S0#-#1#(0#)#0#-#|@.$.#1#|@.$.#1#0#|s#1#-0#-0#1#-x|#0#1#.#0#2#|978-3-#-#0#-#_#|@$0#1#"""
)
_SITES = _split_choices(
    """https://www.@.org/|Retrieved from http://@.edu/|Available at: https://www.@.gov.uk/|URL https://@.com/"""
)
_FILES = _split_choices(""".pdf|.pdf|.html|/|?id=#1#|_$.pdf|/$/0#|-#1#""")
_ENGLISH_HEADINGS = ["references", "references", "references", "bibliography", "works cited", "literature cited"]


def is_link_line(line: str) -> bool:
    """Whether a line holds nothing but a publisher's links, as drawn by `Filler.link_labels`."""
    return bool(_LINK_LINE.fullmatch(line.strip()))


class Filler:
    """A generator of text that is not a full citation, with content words from real titles and family names.

    Each public method draws a random text of the type that it is named for.
    """

    def __init__(self, random: Random, titles: list[str], families: list[str]) -> None:
        self.random, self.titles, self.families = random, titles, families

    def _phrase(self) -> str:
        words = self.random.choice(self.titles).lower().split()
        start = self.random.randrange(len(words))
        return " ".join(words[start : start + self.random.randint(2, 4)]).strip('.,:;"“”') or "it"

    def _fill(self, patterns: list[str]) -> str:
        """Choose one of the patterns, and fill its slots."""
        slots = {
            "%": self._phrase,
            "@": lambda: self.random.choice(self.families),
            "#": lambda: str(self.random.randint(1, self.random.choice([9, 99]))),
            "$": lambda: str(self.random.randint(1960, 2029)),
        }
        pattern = self.random.choice(patterns)
        text = "".join(slots[character]() if character in slots else character for character in pattern)
        text = text.replace(".at.", "@")
        return text[0].upper() + text[1:] if pattern[0] == "%" and self.random.random() < 0.8 else text

    def sentence(self) -> str:
        choice = self.random.choice
        if self.random.random() < 0.3:
            return self._fill(_SENTENCES)
        subject = choice(
            [f"{choice(_OPENERS)} the %", f"{choice(_OPENERS)} %", "The %", "A %", "%", "This %", "Each %"]
        )
        ending = choice(_ENDINGS)
        ending = ending if ending[0] in ".,:?" else " " + ending
        return self._fill([f"{subject} {choice(_VERBS)} {choice(['the ', 'a ', ''])}%{ending}"])

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self.random.choice([1, 1, 2, 3, 5])))

    def lead_in(self) -> str:
        return self._fill(_LEAD_INS)

    def sign_off(self) -> str:
        return self._fill(_SIGN_OFFS)

    def stray(self) -> str:
        return self.sentence() if self.random.random() < 0.2 else self._fill(_STRAYS)

    def short_reference(self) -> str:
        return self._fill(_SHORT_REFERENCES)

    def link_labels(self) -> list[str]:
        """Draw the links that one publisher's page puts under each of its references."""
        return [self._fill([label]) for label in self.random.sample(_LINK_LABELS, self.random.randint(1, 4))]

    def list_title(self) -> str:
        """Draw a line that someone might type above a list, other than a standard heading or an introduction."""
        return self._fill(_TITLES)

    def doi(self) -> str:
        end = self._fill(_DOI_ENDS)
        return self._fill(_ADDRESS_STARTS) + self.random.choice([end.lower(), end.upper(), end[:4].upper() + end[-9:]])

    def url(self) -> str:
        case, separator = self.random.choice([str, str, str.title]), self.random.choice("--_")
        folders = [separator.join(re.findall(r"\w+", case(self._phrase()))) for _ in range(self.random.randint(1, 3))]
        label, space, site = self._fill(_SITES).rpartition(" ")
        return label + space + site.lower() + "/".join(folders) + self._fill(_FILES)

    def web_page(self) -> str:
        return f"{self._fill(_WEB_PAGES)} {self.url()} {self._fill(_VISITS)}"

    def link(self) -> str:
        return self._fill(_LINKS)

    def running_head(self) -> str:
        text = self._fill(self.random.choice([_RUNNING_HEADS, _RUNNING_HEADS, _IMPRINTS]))
        return self.random.choice([text, text, text.upper(), text.title()])

    def list_heading(self) -> str:
        return self._style_heading(self.random.choice(self.random.choice([_ENGLISH_HEADINGS, sorted(LIST_HEADINGS)])))

    def section_heading(self) -> str:
        word = self.random.choice(self.random.choice([["appendix", "acknowledgments"], sorted(SECTION_WORDS)]))
        return self._style_heading(self._fill([word, word, f"{word} A", f"{word} B. %", f"{word} #: %", f"{word} %"]))

    def division_heading(self) -> str:
        return self._style_heading(self._fill(self.random.choice([_DIVISIONS, _DIVISIONS, sorted(DIVISION_WORDS)])))

    def _style_heading(self, text: str) -> str:
        """Give a heading a random letter case, and perhaps a number, Markdown or centring."""
        text = self.random.choice([text[0].upper() + text[1:]] * 3 + [text.title(), text.upper()])
        number = self.random.randint(1, 9)
        forms = [
            "{}:",
            "# {}",
            "## {}",
            "### {}",
            "**{}**",
            f"{number}. {{}}",
            f"{number} {{}}",
            "VI. {}",
            " " * 24 + "{}",
        ]
        return self.random.choice(["{}"] * 12 + forms).format(text)
