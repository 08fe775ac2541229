"""Invented homepages: cards, contact sections, tables and prose, mixed with other people's facts and real filler text.

Pages are written from patterns, in which:

- `{slot}` is replaced by a value. A lower-case slot in _LABELS is a current fact about the owner, and is labelled. The
  same slot in capitals is not labelled.
- `<...>` is one degree, labelled "education".
- `//` is a line break, and `;;` separates patterns.
"""

import re
from collections.abc import Sequence
from random import Random

from ecrf.datatypes import Example, Look, Run, Span
from ecrf.kinds.homepage.blocks import Line, join_lines
from training.homepage import facts
from training.homepage.pages import LabelledPage


def _patterns(text: str) -> list[str]:
    return [re.sub(r"\s*\n\s*", " ", item).strip().replace("//", "\n") for item in text.split(";;")]


TITLES = _patterns("""{name};;{name};;{name};;{name}'s Home Page;;{name} - Homepage;;Home | {name};;About me - {name};;
    {name} | {SUBJECT} | {UNIVERSITY};;Home Page of {name};;{name} – {UNIVERSITY};;Prof. {name};;Home;;Dr. {name};;
    {name}, {UNIVERSITY};;{name} | {DEPARTMENT};;Faculty Profile;;{name} - {POST};;{UNIVERSITY}: {name};;{SURNAME}""")
HEADINGS = _patterns("""{name};;{name};;{name};;{name};;{name};;{name};;Dr. {name};;{name}, Ph.D.;;Prof. Dr. {name};;
    Hi, I'm {name};;{name}, PhD;;Welcome to {name}'s home page;;{name} (王明);;Professor {name};;{name}, {post};;
    {name}, {post} of {SUBJECT}""")
CARDS = _patterns("""{post}//{department}//{university};;{post}//{department}//{university};;{post}//{university};;
    {post}, {department}//{university};;{post} of {SUBJECT}//{university};;{post} at {university};;{post};;
    {post} @ {university};;{post}, {university};;{post}//{group}//{department}//{university};;{post} of {SUBJECT};;
    {post} and {role}//{department}, {university};;{post} in {SUBJECT} at {university};;{post} | {university};;
    {post}//{role}, {group}//{university};;{chair} of {SUBJECT}//{department};;{department}//{university};;
    Title//{post}//Department//{department};;Position: {post};;{post}, {SUBJECT}//{department};;{post}//{department};;
    {post}//{role}//{department};;{post} / {role}//{university};;{role} and {post}, {department} @ {university};;
    {post}, {SUBJECT}//{chair}, {department}//{university};;{post} @{university};;
    {post} of {SUBJECT}//{role} of the {group};;{department}//{university}//{address};;{university};;
    {post}, {department}//{post}, {department}//{university}""")
PRESENT = _patterns("""{I am} {a} {post} in the {department} at {the}{university}.;;
    {I am} {a} {post} at {the}{university}.;;
    {I am} {a} {post} of {SUBJECT} at {the}{university}, where {I} work on {topic}.;;
    {I am} currently {a} {post} at {the}{university}, working with Prof. {OTHER} on {topic}.;;
    {I am} {a} {post} in the {group} at {the}{university}, advised by {OTHER} and {OTHER}.;;
    {I am} {a} {post} in {SUBJECT} at {the}{university} ({ACRONYM}).;;
    {I am} {a} {post} at the {department}, {university}, and a member of the {group}.;;
    Since {YEAR}, {I am} {a} {post} with the {department}, {university}, {TOWN}.;;
    {I am} {a} {post} at {university} in {TOWN}, working on {topic}.;;
    As {a} {post} at {university}, {I} study {topic}.;;
    {I am} {a} {post} of {SUBJECT} at {the}{university} and a member of the {group}.;;
    {I am} {a} {post} in the {department} at {the}{university} and {university}.;;
    {I am} {a} {post} working on {topic} at {university}.;;{I am} the {chair} of {SUBJECT} at {the}{university}.;;
    {I am} a {ordinal} year {student} in the {department} at {the}{university}, supervised by Professor {OTHER}.;;
    {I am} a {ordinal}-year {student} at {university}, where {I am} fortunate to be advised by {OTHER}.;;
    Currently, {I am} {a} {post} in the {department} of {the}{university}.;;
    {I am} {a} {post} and {role} of the {group} at {the}{university}.;;
    {I} joined the {department} at {the}{university} as {a} {post} in {YEAR}.""")
FURTHER = _patterns("""{I am} also affiliated with the {group}.;;{I} lead the {group}.;;
    {I am} a member of the {group}.;;{I am} also the {role} of the {group}.;;
    {I am} part of the {group} and the {group}.""")
DEGREES = _patterns("""{I} received {my} <{DEGREE} in {SUBJECT} from {the}{UNIVERSITY} in {YEAR}>.;;
    {I} obtained {my} <{DEGREE} from {the}{UNIVERSITY}>, advised by {OTHER}.;;
    {I} completed {my} <{DEGREE} at {the}{UNIVERSITY} in {YEAR}> under the supervision of Prof. {OTHER}.;;
    {I} earned a <{DEGREE} in {SUBJECT} from {UNIVERSITY}> and a <{DEGREE} in {SUBJECT} from {the}{UNIVERSITY}>.;;
    Before that, {I} did {my} <{DEGREE} in {SUBJECT} at {UNIVERSITY}>, where {I} worked with {OTHER}.;;{I} received the
    <{DEGREE} degree in {subject} from {UNIVERSITY}, {TOWN}, in {YEAR}>, and the <{DEGREE} and {DEGREE} degrees from
    {the}{UNIVERSITY} in {YEAR} and {YEAR}>, respectively.;;
    {I} hold a <{DEGREE} in {SUBJECT} from {the}{UNIVERSITY} ({YEAR}>).;;
    Prior to joining {ACRONYM}, {I} got {my} <{DEGREE} from the {DEPARTMENT} at {UNIVERSITY}>.;;
    {I} received {my} <{DEGREE} from {UNIVERSITY} in {YEAR}>, and {my} <{DEGREE} from {UNIVERSITY} in {YEAR}>.;;
    {I} finished {my} <{DEGREE} in {SUBJECT} with honours at {the}{UNIVERSITY}>, working on {topic}.;;
    {I} graduated with a <{DEGREE} in {SUBJECT} from {UNIVERSITY}>.""")
PAST = _patterns("""Previously, {I} was {a} {POST} at {the}{UNIVERSITY}.;;
    {I} spent two years at {UNIVERSITY} as {a} {POST}.;;
    Before joining {ACRONYM}, {I} was {a} {POST} in the {DEPARTMENT} at {UNIVERSITY}, hosted by {OTHER}.;;
    From {YEAR} to {YEAR}, {I} worked as {a} {POST} at {UNIVERSITY}.;;
    {I} also interned at {UNIVERSITY} and {UNIVERSITY}.;;{I} served as {ROLE} of the {GROUP} ({YEAR}-{YEAR}).;;
    {my} research interests include {topic}, {topic} and {topic}.;;{I am} interested in {topic} and {topic}.;;
    {I am} looking for PhD students and postdocs to join the group.;;
    {I} collaborate with Professor {OTHER} of {the}{UNIVERSITY}.;;{I am} a recipient of the {SURNAME} Award.;;
    {I am} a Fellow of the {ACRONYM} and an Associate Editor of the Journal of {SUBJECT}.""")
SCHOOLING = _patterns("""<{DEGREE} in {SUBJECT}, {YEAR}//{UNIVERSITY}>;;<{DEGREE}, {SUBJECT}, {UNIVERSITY}, {YEAR}>;;
    <{DEGREE}, {UNIVERSITY}>;;<{DEGREE} ({UNIVERSITY}>);;<{DEGREE} ({YEAR}) {UNIVERSITY}>;;
    <{DEGREE}, {YEAR}, {UNIVERSITY}>; <{DEGREE}, {YEAR}, {UNIVERSITY}>;;<{DEGREE} in {TOPIC}, {YEAR}//{UNIVERSITY}>;;
    <{DEGREE} in {SUBJECT}, {UNIVERSITY} ({YEAR}>);;<{YEAR} {DEGREE} {SUBJECT}, {UNIVERSITY}>;;
    <{DEGREE}, {UNIVERSITY}, {YEAR}>;;<{UNIVERSITY}//{DEGREE} in {SUBJECT}//{YEAR} - {YEAR}>;;
    <{DEGREE} ({SUBJECT}), {UNIVERSITY}, {TOWN}, {YEAR}>;;<{DEGREE} {YEAR}, {UNIVERSITY}>;;
    <{YEAR} - {YEAR}: {DEGREE} in {SUBJECT}, {UNIVERSITY}>""")
CAPTIONS = {
    "email": ("Email", "E-mail", "email", "e-mail", "Email", "Contact", "Mail", "E", "Email address", "", ""),
    "phone": (
        "Phone",
        "Tel",
        "Telephone",
        "Office Phone",
        "phone",
        "Tel.",
        "Voice",
        "Office",
        "T",
        "Work",
        "Phone number",
        "By phone",
        "",
    ),
    "fax": ("Fax", "FAX", "fax"),
    "office": ("Office", "Office", "office", "Office Location", "Location", "In person", ""),
    "url": ("Web", "URL", "Website", "Homepage"),
}
POSTAL = _patterns("""{address};;{department}//{university}//{address};;{university}//{address};;Address: {address};;
    Mailing address://{department}//{university}//{address};;Address//{address};;
    Address: {department}, {university}, {address}""")
BESIDE_CONTACT = _patterns("""Secretary: {secretary}, {PHONE};;Assistant: {secretary} ({EMAIL});;
    Administrative Assistant//{secretary}//{EMAIL}//{PHONE};;Admin: {secretary}//Phone: {PHONE}//Email: {EMAIL};;
    Office hours: Tuesday 2:00-3:30 pm, or by appointment;;Department office: {PHONE};;Main Office: {PHONE};;
    Dept. phone: {PHONE};;{PHONE} (secretary);;{PHONE} (Department);;Secretary ({secretary}): {PHONE};;
    Administrative assistant: {secretary};;Assistant: Ms. {secretary} {EMAIL};;Lab: {PHONE};;Secretary: {PHONE};;
    Assistant://{secretary}//{OFFICE}//{PHONE}//{EMAIL};;
    For appointments, contact my assistant, {secretary}, at {EMAIL}.;;Office Hours//Mon 10-11;;
    Google Scholar//GitHub//Twitter//LinkedIn;;CV / Scholar / Github;;{TOWN}, USA//ORCID//Google Scholar""")
WRITE = _patterns("""You can reach me at {email}.;;Feel free to contact me at {email}!;;Email me: {email};;
    The best way to get in touch is by email ({email}).;;My office is {office}, and my phone number is {phone}.""")
OTHERS = {
    "Students": _patterns("""{OTHER} (PhD student);;{OTHER}, {DEGREE} {YEAR}, now {POST} at {UNIVERSITY};;
        {OTHER}//{POST}//{EMAIL};;{OTHER} ({EMAIL});;{OTHER} ({DEGREE}, {YEAR}), {UNIVERSITY}"""),
    "News": _patterns("""{YEAR}: Talk at {the}{UNIVERSITY}.;;Congratulations to {OTHER}, who defended her PhD!;;
        May {YEAR}//{OTHER} joins as {a} {POST}.;;[{YEAR}] One paper on {topic} was accepted at {ACRONYM}."""),
    "Experience": _patterns("""{POST}, {UNIVERSITY}, {YEAR}-{YEAR};;{POST}//{UNIVERSITY}//Jun {YEAR} – Aug {YEAR};;
        {YEAR} - {YEAR} {POST}, {DEPARTMENT}, {UNIVERSITY}"""),
    "Publications": _patterns("""{OTHER}, {NAME}, and {OTHER}. {topic} for {topic}. {ACRONYM} {YEAR}.;;
        On {topic}//{NAME}, {OTHER}//PhD thesis, {UNIVERSITY}, {YEAR}"""),
    "Teaching": _patterns("{ACRONYM} 101: Introduction to {SUBJECT}, Fall {YEAR};;Instructor, {SUBJECT}, {UNIVERSITY}"),
}
FEET = _patterns("""© {YEAR} {NAME}. Powered by Jekyll with a theme by {OTHER}.;;Last updated: March {YEAR};;
    Send comments to webmaster@{HOST};;webmaster@{HOST};;{NAME} ({email}) / May {YEAR};;{NAME} / {email};;
    Page maintained by {OTHER} ({EMAIL});;Template from {OTHER}.;;
    {UNIVERSITY}//{ADDRESS}//Phone: {PHONE}//Fax: {PHONE}//© {YEAR} {UNIVERSITY};;
    {DEPARTMENT}//{ADDRESS}//{PHONE}//Privacy;;Contact Us//{UNIVERSITY}//{ADDRESS}//Phone: {PHONE}//info@{HOST}//©
    {YEAR} {UNIVERSITY}//Privacy//Accessibility;;
    Copyright © {YEAR} {UNIVERSITY}. All rights reserved.//{ADDRESS} | {PHONE}""")
OWNERLESS = _patterns("""{DEPARTMENT};;{GROUP};;{TOWN} {TOPIC} Workshop;;{TOWN} Books;;Page Not Found;;{TOPIC};;
    {SURNAME} Supplies;;Introduction to {SUBJECT};;People;;{TOWN} Daily News""")
LISTED = _patterns("{OTHER}//{POST}//{EMAIL};;{OTHER}, {POST};;{OTHER}//{POST}//{OFFICE}//{PHONE};;{OTHER} ({EMAIL})")
MENU = facts.words("""Home About Research Publications Teaching People News CV Contact Blog Talks Projects Students
    Software Admissions Academics Faculty Staff Directory Events Alumni Search Undergraduate Graduate Education Menu""")
_LABELS = {
    **dict.fromkeys(("post", "role", "chair", "student"), "designation"),
    **dict.fromkeys(("university", "department", "group"), "affiliation"),
    **{label: label for label in ("name", "address", "email", "phone", "fax", "office", "secretary", "url")},
}
_PLAIN = Look()
_SLOT = re.compile(r"(\{[\w ]+\}|[<>\n])")


class PageWriter:
    """Writes one invented page, collecting its lines and spans. `owner` holds the facts that must stay the same."""

    def __init__(self, random: Random) -> None:
        self.random, self.invent = random, (invent := facts.FactInventor(random))
        self.lines: list[Line] = []
        self.spans: list[Span] = []
        self.size = 0
        self.third_person, self.phones = random.random() < 0.3, invent.phone_pattern()
        self.pronoun = invent.pick("He", "She")
        name = invent.name()
        self.owner = {
            "name": name,
            "post": invent.pick(*random.choice((facts.FACULTY_POSTS, facts.OTHER_POSTS))),
            "university": invent.university(),
            "department": invent.department(),
            "email": invent.email(name),
            "url": f"https://www.{invent.pick(*facts.TOWNS)}.edu/~{name.split()[-1]}".lower(),
        }

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def value(self, slot: str, in_prose: bool) -> str:
        """Return a value for a slot."""
        invent, pick, third = self.invent, self.invent.pick, self.third_person
        if slot in self.owner:
            fact = self.owner[slot]
            return fact.lower() if slot == "post" and in_prose and "Ph" not in fact and self.chance(0.5) else fact
        makers = {
            "name": lambda: self.owner["name"],
            "surname": lambda: self.owner["name"].split()[-1],
            "other": invent.name,
            "secretary": invent.name,
            "university": invent.university,
            "department": invent.department,
            "group": invent.group,
            "year": invent.year,
            "office": invent.room,
            "post": lambda: pick(*facts.FACULTY_POSTS, *facts.OTHER_POSTS),
            "student": lambda: pick(*facts.OTHER_POSTS[:5]),
            "role": lambda: pick(*facts.ROLES),
            "chair": lambda: f"{invent.name()} {pick('Professor', 'Chair Professor', 'Distinguished Professor')}",
            "subject": lambda: pick(*facts.SUBJECTS),
            "topic": lambda: pick(*facts.TOPICS),
            "town": lambda: pick(*facts.TOWNS),
            "host": lambda: pick(*facts.TOWNS).lower() + ".edu",
            "degree": lambda: pick(*self.random.choice(facts.DEGREES)),
            "acronym": lambda: "".join(self.random.sample("ACEILMNSTU", self.random.randint(3, 4))),
            "email": lambda: invent.email(invent.name()),
            "phone": lambda: invent.number(self.phones),
            "fax": lambda: invent.number(self.phones),
            "address": lambda: pick("\n", "\n", ", ").join(invent.address()),
            "ordinal": lambda: pick("first", "second", "third", "final", "4th"),
            "a": lambda: pick("a", "an"),
            "the": lambda: pick("", "the "),
            "my": lambda: {"He": "his", "She": "her"}[self.pronoun] if third else "my",
            "i": lambda: self.pronoun if third else "I",
            "i am": lambda: (
                f"{pick(self.pronoun, self.pronoun, 'Dr. ' + self.owner['name'].split()[-1])} is"
                if third
                else pick("I am", "I am", "I'm")
            ),
        }
        value = makers[slot.lower()]()
        return value.lower() if slot in ("subject", "topic") else value

    def write(self, pattern: str, look: Look = _PLAIN, links: float = 0.3) -> None:
        """Fill in a pattern and append its lines. `links` is the chance that a name or an address is a link."""
        text, runs, opened = "", [], 0
        for piece in filter(None, _SLOT.split(pattern)):
            slot = piece[1:-1] if piece[0] == "{" else ""
            if piece == "<":
                opened = len(text)
            elif piece == ">":
                self.spans.append(Span("education", self.size + opened, self.size + len(text)))
            elif value := self.value(slot, pattern.endswith(".")) if slot else piece:
                if slot in _LABELS:
                    self.spans.append(Span(_LABELS[slot], self.size + len(text), self.size + len(text) + len(value)))
                linked = slot.lower() in ("university", "department", "group", "other", "email", "url")
                link = ("mailto:" if slot.lower() == "email" else "/") * (linked and self.chance(links))
                runs.append(Run(len(text), len(text) + len(value), look, link=link))
                text += value
        for line in re.finditer(r"[^\n]+", text):
            start, end = line.span()
            inside = (run for run in runs if run.start < end and run.end > start)
            line_runs = (
                run._replace(start=max(run.start, start) - start, end=min(run.end, end) - start) for run in inside
            )
            self.lines.append(Line(line[0], tuple(line_runs)))
        self.size += len(text) + 1

    def write_one_of(self, patterns: Sequence[str], share: float = 1.0, look: Look = _PLAIN) -> None:
        """With probability `share`, write one of the patterns."""
        if self.chance(share):
            self.write(self.random.choice(patterns), look)

    def heading(self, *titles: str) -> None:
        self.write_one_of(
            titles, 1.0, Look(self.random.choice((12, 14, 18)), True, heading=self.random.choice((0, 2, 3)))
        )


def _write_contact(page: PageWriter) -> None:
    random = page.random
    shares = {"email": 0.85, "phone": 0.6, "fax": 0.25, "office": 0.5, "url": 0.08}
    labels = [label for label, share in shares.items() if page.chance(share)]
    if page.chance(0.6):
        random.shuffle(labels)
    trailing = page.chance(0.1)
    mark, items = random.choice((": ", ": ", ": ", ":\n", "\n", " ")), []
    for label in labels:
        caption = random.choice(CAPTIONS[label])
        after = label in ("phone", "fax") and caption and trailing
        items.append(f"{{{label}}} ({caption.lower()})" if after else f"{caption}{mark * bool(caption)}{{{label}}}")
    if page.chance(0.5):
        items.insert(random.choice((0, len(items))), random.choice(POSTAL))
    if items:
        page.write(random.choice(("\n",) * 6 + (" | ", ", ")).join(items))
    page.write_one_of(BESIDE_CONTACT, 0.35)


def _write_biography(page: PageWriter) -> None:
    random = page.random
    if page.chance(0.4):
        page.heading("About", "About Me", "Biography", "Bio", "Short Bio")
    greeting = ["Hello!", "Welcome!", "Hi there!", "My name is {name}.", *[""] * 9]
    rest = [*random.sample(DEGREES, random.randint(0, 2)), *random.sample(PAST, random.randint(1, 3))]
    rest += random.sample(FURTHER, page.chance(0.3))
    random.shuffle(rest)
    text = f"{'' if page.third_person else random.choice(greeting)} {random.choice(PRESENT)}".strip()
    if page.third_person:
        if page.chance(0.25):
            text, rest = random.choice(DEGREES), [text, *rest]
        text = re.sub(r"^\{I( am)?\}", lambda match: "{name}" + " is" * bool(match[1]), text)
    page.write(text + "".join(random.choice("  \n") + sentence for sentence in rest), links=random.random())
    page.write_one_of(WRITE, 0.15)


def _write_education(page: PageWriter) -> None:
    page.heading(
        "Education", "Education", "EDUCATION", "Degrees", "Education:", "Academic Background", "Qualifications"
    )
    page.write("\n".join([page.random.choice(SCHOOLING)] * page.random.randint(1, 3)))


def invent_page(random: Random, filler: Sequence[str]) -> LabelledPage:
    """Invent one person's homepage. `filler` holds lines of real pages that state no fact."""
    page = PageWriter(random)
    # A printed name is preferred to the title's, which is labelled just often enough to stand in for it.
    headed = page.chance(0.93)
    slot = "{NAME}" if headed and page.chance(0.65) else "{name}"
    page.write_one_of([f"[title] {title}".replace("{name}", slot) for title in TITLES], 0.95)
    page.write_one_of(["[author] {NAME}"] * 5 + ["[author] {OTHER}", "[author] {UNIVERSITY}"], 0.2)
    page.write_one_of(["[name] {NAME}", "[name] {NAME}\n[job] {post}\n[employer] {university}\n[mailto] {email}"], 0.08)
    page.write_one_of(("Skip to main content", "Toggle navigation", "{name}", "{name}"), 0.35)
    directory = page.chance(0.25)
    if directory:
        page.write_one_of(("{university}\n{department}", "{department}", "{university}"))
    if directory or page.chance(0.5):
        page.write("\n".join(random.sample(MENU, random.randint(3, 8) * (1 + 2 * directory))))
    page.write_one_of(
        HEADINGS, headed, Look(random.choice((14, 18, 24, 30)), page.chance(0.8), heading=random.randrange(3))
    )
    carded, early = page.chance(0.6), page.chance(0.5)
    page.write_one_of(CARDS, carded)
    page.write_one_of(["[mailto] {email}"], 0.15)
    if early:
        _write_contact(page)
    if not carded or page.chance(0.5):
        _write_biography(page)
    sections = [*random.sample(list(OTHERS), random.randint(0, 2)), "filler"] + ["education"] * page.chance(0.35)
    for section in random.sample(sections + ["contact"] * (not early), len(sections) + (not early)):
        if section == "education":
            _write_education(page)
        elif section == "contact":
            page.heading("Contact", "Contact Information", "Contact me", "Get in touch", "How to reach me")
            _write_contact(page)
        elif section == "filler":
            for line in random.sample(filler, 2):
                page.write(line)
        else:
            page.heading(section)
            page.write("\n".join([random.choice(OTHERS[section])] * random.randint(1, 3)))
    feet = FEET if directory or page.chance(0.3) else [foot for foot in FEET if "{PHONE}" not in foot]
    page.write_one_of(feet, 0.9 if directory else 0.5, Look(random.choice((10, 12))))
    return _finish_page(page)


def invent_ownerless_page(random: Random, filler: Sequence[str]) -> LabelledPage:
    """Invent a department's page or a list of people, which has names and addresses but no fields."""
    page = PageWriter(random)
    title = random.choice(OWNERLESS)
    title = _SLOT.sub(lambda slot: page.value(slot[0][1:-1], False), title)
    page.write(f"[title] {title}")
    page.write("\n".join(random.sample(MENU, 4)) if page.chance(0.5) else title)
    page.write(title, Look(24, True, heading=1))
    if page.chance(0.75):
        page.heading("People", "Faculty", "Members", "Staff", "Our team")
        page.write("\n".join([random.choice(LISTED)] * random.randint(3, 5)))
    for line in random.sample(filler, 2):
        page.write(line)
    page.write_one_of([foot for foot in FEET if "{NAME}" not in foot], 0.6)
    return _finish_page(page)


def _finish_page(page: PageWriter) -> LabelledPage:
    block = join_lines(page.lines, range(len(page.lines)), None)
    runs = block.runs if page.chance(0.85) else ()
    return LabelledPage(
        Example(block.text, tuple(sorted(page.spans, key=lambda span: span.start)), "", runs), "invented"
    )


def invent_pages(pages: Sequence[LabelledPage], count: int, random: Random) -> list[LabelledPage]:
    """Invent `count` pages, one in nine without an owner, with filler lines taken from the real `pages`."""
    filler = []
    for page in pages:
        fact_places = [span[1:3] for span in page.example.spans] + list(page.unknown)
        for line in re.finditer(r"(?m)^[^\n{}<>\[]{10,200}$", page.example.text):
            if all(end < line.start() or line.end() < start for start, end in fact_places):
                filler.append(line[0])
    return [(invent_page if number % 9 else invent_ownerless_page)(random, filler) for number in range(count)]
