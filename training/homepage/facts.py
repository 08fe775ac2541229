"""Invented people and their facts. Every list here is model-written, and each fact is put together at random."""

from dataclasses import dataclass
from random import Random


def words(text: str) -> list[str]:
    return text.split()


def _list(text: str) -> list[str]:
    """Split text at "|", normalising the white space of each item."""
    return [" ".join(item.split()) for item in text.split("|")]


GIVEN = words("""Anna Ben Carla David Elena Farid Grace Hiro Ines Jonas Kavya Liam Mei Nadia Omar Priya Quentin Rosa
    Sven Tara Umut Vera Wei Xiaoyu Yusuf Zoe Michael Robert Susan James Mary Thomas Laura Peter Jin Hao Arjun Sofía José
    Björn Chiara Olga Kwame Ngozi Min-Jun Jean-Luc Tuomas Eszter Bill Kate Siddharth Yifan Dmitri Aoife Teodor""")
FAMILY = words("""Oake Lind Marsh Okafor Tanaka Novak Silva Haddad Kowalski Nguyen Chen Wang Li Patel Iyer Schmidt Rossi
    Dubois García Müller Johansson O'Neill McAllan Brown Green Hill Young Fischer Petrov Kim Park Yilmaz Cohen Papadakis
    Varnholt Quillfeather Brandvold Ashgrove Tesfaye Rautenberg Smith-Varga Ravindranath Zhou He Ma Das Stone Wood""")
TOWNS = words("""Toronto Michigan Edinburgh Oslo Melbourne Utah Bristol Vienna Tokyo Alberta Leiden Virginia Lisbon
    Zurich Chicago Sydney Bologna Houston Glasgow Delaware Nanjing Auckland Helsinki Oregon Waterloo Northfield Eastmere
    Washington Maryland Cambridge Oxford Boston Columbia Amsterdam Munich Arizona Seoul Bergen Lyon Durham""")
SUBJECTS = _list("""Computer Science|Computer Science|Computer Science|Mathematics|Physics|Statistics|Economics|Biology
    |Electrical Engineering|Electrical and Computer Engineering|Computer Science and Engineering|Chemistry|Psychology
    |Applied Mathematics|Linguistics|Philosophy|History|Mechanical Engineering|Political Science|Informatics|Sociology
    |Earth Sciences|Public Health|Information Systems|Civil & Environmental Engineering|English|Astronomy|Finance
    |Ecology and Evolutionary Biology|Computing|Data Science|Biomedical Engineering|Geography|Anthropology""")
TOPICS = _list("""Machine Learning|Computer Vision|Programming Languages|Robotics|Natural Language Processing|Databases
    |Quantum Information|Distributed Systems|Climate Dynamics|Artificial Intelligence|Number Theory|Social Policy
    |Human-Computer Interaction|Computational Biology|Software Engineering|Security and Privacy|Visual Computing""")
EMPLOYERS = _list("""MIT|ETH Zurich|EPFL|UC Berkeley|UCLA|Google DeepMind|Microsoft Research|Meta AI|Inria|KAIST|CMU|NYU
    |Stanford|Georgia Tech|IBM Research|NVIDIA|Google Research|Amazon|TU Delft|KU Leuven|IIT Bombay|Caltech|UC Davis
    |Carnegie Mellon University|Stanford University|Imperial College London|Virginia Tech|Bell Labs|OpenAI|CNRS""")
FACULTY_POSTS = _list("""Professor|Professor|Assistant Professor|Assistant Professor|Associate Professor|Lecturer
    |Associate Professor|Senior Lecturer|Professor Emeritus|Full Professor|Research Professor|Adjunct Professor|Reader
    |Distinguished Professor|Teaching Professor|Visiting Assistant Professor|Instructor|Research Associate Professor""")
OTHER_POSTS = _list("""PhD student|PhD Student|Ph.D. student|PhD candidate|Ph.D. Candidate|Postdoctoral Researcher
    |Postdoctoral Fellow|Postdoc|Research Scientist|Senior Research Scientist|Research Fellow|Researcher|Data Scientist
    |Research Engineer|Principal Researcher|graduate student|Doctoral Researcher|Research Associate|Applied Scientist
    |faculty member|Member of Technical Staff|economist|ML Researcher
    |Staff Software Engineer|Master's student|Postdoctoral Research Associate|Research Assistant|Senior Researcher""")
ROLES = _list("""Director|Chair|Co-Director|Head|Associate Dean|Department Chair|Associate Director|Vice-Chair
    |Associate Chair for Graduate Studies|Director of Undergraduate Studies""")
DEGREES = (
    _list("Ph.D.|PhD|PhD|Ph.D.|Ph.D|DPhil|Ph. D."),
    _list("M.S.|MSc|M.Sc.|MS|M.A.|MA|MEng|MPhil|Master's|Master of Science|master's degree|Diploma|S.M."),
    _list("B.S.|BSc|B.Sc.|BS|B.A.|BA|B.Tech.|BEng|B.E.|Bachelor's|Bachelor of Science|bachelor's degree|A.B."),
)
STATES = words("""CA NY MA TX IL PA WA OH MI NC GA CO MD IN VA NJ WI""")
_MAILBOXES = _list("""{0}@{1}|{0}@{1}|{0}@{1}|{0}@{1}|{0}@{1}|{0}@{1}|{0} at {2}|{0} [at] {1}|{0} (at) {1}|{0} AT {3}
    |{0}[at]{4}|{0} @ {1}|{0} at {1}|{0}(at){1}|{0} {{at}} {1}|{0} [at] {5}|{0} at {6}|{0}_at_{1}|{0}#{1}""")


@dataclass(frozen=True)
class FactInventor:
    """Draws random names, institutions and contact details."""

    random: Random

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def digits(self, count: int) -> str:
        return str(self.random.randrange(10 ** (count - 1), 10**count))

    def year(self) -> str:
        return str(self.random.randrange(1968, 2026))

    def name(self) -> str:
        middle = self.pick(*[""] * 9, *(f" {letter}." for letter in self.random.sample("ABCDEJKLMRSTW", 3)), " van")
        middle = f" {self.pick(*GIVEN)}" if self.random.random() < 0.06 else middle
        middle = f" ({self.pick(*GIVEN)})" if self.random.random() < 0.04 else middle
        return f"{self.pick(*GIVEN)}{middle} {self.pick(*FAMILY)}"

    def university(self) -> str:
        town = self.pick(*TOWNS)
        return self.pick(
            *[f"University of {town}", f"{town} University", self.pick(*EMPLOYERS)] * 4,
            *(f"{town} State University", f"{town} Institute of Technology", f"{self.pick(*FAMILY)} College"),
            *(
                f"University of {town} at {self.pick(*TOWNS)}",
                f"Technical University of {town}",
                f"Université de {town}",
            ),
            *(
                f"University of California, {self.pick('Irvine', 'San Diego', 'Berkeley')}",
                f"University College {town}",
            ),
            f"{self.pick(*TOWNS, *FAMILY)} {self.pick('AI', 'Labs', 'Research', 'Systems', 'Tech', 'Inc')}",
            *(f"{self.pick(*FAMILY)} University", f"Max Planck Institute for {self.pick(*SUBJECTS)}"),
        )

    def department(self) -> str:
        pattern = self.pick(*["Department of {}"] * 5, *["{} Department", "School of {}"] * 2, "Dept. of {}")
        pattern = self.pick(*[pattern] * 9, "Faculty of {}", "College of {}", self.pick(*FAMILY) + " School of {}")
        return pattern.format(self.pick(*SUBJECTS))

    def group(self) -> str:
        pattern = self.pick("{} Group", "{} Lab", "{} Laboratory", "Center for {}", "Institute for {}", "{} group")
        return pattern.format(self.pick(*TOPICS))

    def email(self, name: str) -> str:
        given, *_, family = name.lower().replace("'", "").encode("ascii", "ignore").decode().split()
        box = self.pick(
            given, family, given[0] + family, f"{given}.{family}", given + family, given[0] + family[0] + "3"
        )
        town = self.pick(*TOWNS).lower()
        host = self.pick(f"{town}.edu", f"cs.{town}.edu", f"{town}.ac.uk", "gmail.com", f"uni-{town}.de")
        spelt = (host.replace(".", dot) for dot in (" dot ", " DOT ", "[dot]", " [dot] ", " "))
        return self.pick(*_MAILBOXES).format(box, host, *spelt)

    def phone_pattern(self) -> str:
        return self.pick(
            *("(###) ###-####", "###-###-####") * 3,
            *("+1 (###) ###-####", "###.###.####", "+1-###-###-####", "+44 (0)### ### ####", "+49 ### #### ###"),
            *(
                "+## # ## ## ## ##",
                "+## ## #######",
                "(+##) ####-####",
                "0#### ######",
                "(###)###-####",
                "###-###-#### ext. ##",
            ),
        )

    def number(self, pattern: str) -> str:
        """Replace each "#" of the pattern by a digit."""
        return "".join(self.digits(1) if mark == "#" else mark for mark in pattern)

    def room(self) -> str:
        number, house = self.digits(self.random.choice((3, 3, 4))), self.pick(*FAMILY)
        code = "".join(self.random.sample("ABCDEGHMST", 3))
        return self.pick(
            *(f"{number} {house} Hall", f"{house} Hall {number}", f"Room {number}", f"{code} {number}", number),
            *(f"Room {number}, {house} Building", f"{house} {number}", f"{code[0]}{number}", f"{number} {code}"),
            *(f"{house} Building, Room {number[0]}.{number[1:]}", f"{number}{code[0]} {house} Center"),
        )

    def address(self) -> list[str]:
        """Return the lines of a postal address."""
        town, house = self.pick(*TOWNS), self.pick(*FAMILY, *TOWNS)
        street = (
            f"{self.digits(self.random.randint(1, 4))} {house} {self.pick('Street', 'Ave', 'Road', 'St.', 'Drive')}"
        )
        street = self.pick(*[street] * 5, f"P.O. Box {self.digits(4)}", f"{house}strasse {self.digits(2)}")
        home = f"{town}, {self.pick(*STATES)} {self.digits(5)}{self.pick('', '', '-' + self.digits(4))}"
        last = self.random.choice(
            (
                *[[home]] * 5,
                *([home, self.pick("USA", "United States")], [f"{town} OX1 {self.digits(1)}QD", "United Kingdom"]),
                [f"{self.digits(5)} {town}", self.pick("Germany", "France", "Italy", "Sweden", "Spain")],
                [f"{town}, ON M{self.digits(1)}S 2E4", "Canada"],
            )
        )
        first = [f"{self.digits(3)} {self.pick(*FAMILY)} Hall"] * (self.random.random() < 0.3)
        return first + [street] * (self.random.random() < 0.75) + last
