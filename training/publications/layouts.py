"""Invented homepages with labelled publications.

Each piece of a publication is wrapped in <data value="NUMBER LABEL">, which has no effect on its look or line. In the
templates, "|" separates choices, "^" breaks the line, and a word in braces is drawn by `_PageWriter.__getitem__`.
"""

import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import count
from random import Random

from ecrf.datatypes import Example
from training.shared.rendering.pools import Pools

Piece = tuple[str, str]  # a label ("" between fields) and its text

SUMMARY = "summary"  # the label of a line that belongs to a publication but not to its reference

# The HTML around a list, around an item, and around a line of an item. BADGE is a short tag, such as a year.
FRAMES = (
    *[("<ul>{}</ul>", "<li>{}</li>", "{}<br>")] * 4,
    *[("{}", "<p>{}</p>", "{}<br>")] * 2,
    ("<ol>{}</ol>", "<li><p>{}</p></li>", "{}<br>"),
    ("{}", "{}<br>", "{}<br>"),
    ("<dl>{}</dl>", "<dd>{}</dd>", "{}<br>"),
    ("<dl>{}</dl>", "<dt>{}</dd>", "{}<dd>"),
    ("<table>{}</table>", "<tr><td>{}</td></tr>", "{}<br>"),
    ("<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>"),
    ("<table>{}</table>", "<tr><td>BADGE</td><td>{}</td></tr>", "{}<br>"),
    ("<dl>{}</dl>", "<dt>BADGE</dt><dd>{}</dd>", "{}<br>"),
    ("<div>{}</div>", "<div>{}</div>", "<div>{}</div>"),
    ("<div>{}</div>", "<div>{}</div>", "<p>{}</p>"),
    ("<div>{}</div>", "<div><div>{}</div></div>", "{}<br>"),
    ("<ol>{}</ol>", "<li><div><div>BADGE</div><div>{}</div></div></li>", "<div>{}</div>"),
    ("<ul>{}</ul>", "<li>{}</li>", "<div>{}</div>"),
)
PUBLICATION_HEADINGS = (
    "Publications|Selected Publications|Recent Publications|Papers|Recent Papers|Books|Preprints|Journal Articles|"
    "Some representative papers|Technical Reports|Conference Papers|Publications|Selected Publications"
)
# Sections that list no publications: their headings, and the items under them.
SECTIONS = {
    "News|Recent News|Updates|What's new": (
        '{month} {year}: Our paper "{title}" was accepted to {acronym} {year}.|[{year}] {link} accepted at {acronym}!|'
        "{month} 3, {year}^{link} will appear in {journal}.|{month} {year}^Two papers accepted to {acronym} {year}|"
        "{year}.05 New preprint: {link}, with {names}.|{month} {year} - {name} joined the group.|"
        "{month} {year}: I gave a talk on {topic} at {school}.|{link} won the best paper award at {acronym} {year}"
    ),
    "Talks|Invited Talks|Presentations|Selected talks|Tutorials|Lectures": (
        '"{title}", {school}, {month} {year}.|{link}. Invited talk, {event}, {year}.|<b>{title}</b>^{school}, {year}|'
        "{link}, {acronym} {year}|Keynote: {title}. {event}, {month} {year}|{link}^Seminar, {school}, {month} {year}"
    ),
    "Teaching|Courses|Classes|Courses taught": (
        "CS {number}: {topic}, Fall {year}|<a href=c>{topic}</a> (Spring {year})|<b>{topic}</b>^{school}, {year}|"
        "<a href=c>COMP {number} {topic}</a>|Winter {year}^{topic}, with {name}|{topic}"
    ),
    "Students|PhD Students|Alumni|Former students|Theses supervised|People|Collaborators": (
        '{name}, PhD {year}, now at {school}|{name}, "{title}", Ph.D. thesis, {year}.|<a href=s>{name}</a>|{names}|'
        "<b>{name}</b> ({year})^Thesis: <i>{title}</i>|{name} (MS, {year}). {link}|{name}, {year}. {title}."
    ),
    "Service|Professional Activities|Program Committees|Editorial boards": (
        "Program committee, {event}, {year}|Associate Editor, <i>{journal}</i>, {year}-{year}|{journal}|"
        "<a href=v>{acronym} {year}</a>, {acronym} {year}|<a href=v>{event}</a>, {month} {year}|Chair, {acronym} {year}"
    ),
    "Awards|Honors and Awards|Grants|Funding|Patents": (
        'Best Paper Award, {acronym} {year}|"{title}", NSF grant, {year}-{year}, with {names}.|{title} (NSF, {year})|'
        "<b>Test of Time Award</b>^{event}, {year}|Fellowship, {school}, {year}"
    ),
    "Contact|Address|How to reach me|Other||": (
        "{name}^Department of {topic}^{school}^{number} {surname} Hall^{surname}, NY 1{year}^{number}-{year} (fax)|"
        "Dean of {topic}^{school}^Phone: {number}-{year}|{topic}: {low}; {low}, {low}|<b>{topic}</b>: {low}, {low}"
    ),
    "Education|Experience|Employment|Background": (
        "Ph.D., {topic}, {school}, {year}|<b>{school}</b>^MSc in {topic}^{year} - {year}|"
        "{year}-{year}: Professor, {school}|PhD, {school}, {year}^Thesis: <i>{title}</i>^Advisor: {name}"
    ),
    "Research|Research Interests|Projects|Software|Links|Current work|Other things|About": (
        "{prose}|{prose}|{topic}|<a href=p>{topic}</a>|<b>{topic}</b>^{prose}|{link}: {prose}|{link}|{link}^{prose}|"
        "{topic}, {topic}, and {topic}|{prose} See {link} ({acronym} {year}). {prose}"
    ),
}
PROSE = (
    "We propose a method that makes {low} practical.|My research is about {low} and {low}.|"
    "This work shows how {low} can be used for {low}.|I am a professor at {school}, where I work with {name}.|"
    "She received her Ph.D. from {school} in {year} and has published in {journal}.|A study of {low}, with code.|"
    "An approach to {low} by {low}.|"
    "It is known that {low} is hard, but our results on {low} are better.|The goal is to understand {low}."
)
REMARKS = (
    "A full list is on <a href=g>Google Scholar</a>.|* denotes equal contribution|<a href=m>See all publications</a>|"
    "Copyright of these papers is with their publishers.|Last updated {month} {year}|<a href=t>Back to the top</a>|"
    "© {year} {name}. Powered by a theme.|{name}, {school}|Please send me mail if you want a copy."
)
MEETINGS = "CVPR|NeurIPS|ICML|ICLR|AAAI|ACL|EMNLP|CHI|SIGGRAPH|ACM TOCS|IEEE TPAMI|JMLR|Nature|Science|arXiv|ECCV|POPL"
MONTHS = "Jan|February|Mar.|April|May|June|July|Aug|Sept.|October|Nov|December"
LOOKS = {"": "{}", "b": "<b>{}</b>", "i": "<i>{}</i>", "a": "<a href=x>{}</a>", "h": "<h4>{}</h4>"}


def invent_page(pools: Pools, references: Sequence[Example], random: Random) -> str:
    """Return the HTML of a random homepage, with words from `pools` and some citations from `references`."""
    return _PageWriter(pools, references, random).draw_page()


class _PageWriter:
    """The writer of one page."""

    def __init__(self, pools: Pools, references: Sequence[Example], random: Random) -> None:
        self.pools, self.references, self.random, self.numbers = pools, references, random, count()
        self.initials = random.random() < 0.35

    def pick(self, choices: str) -> str:
        return self.random.choice(choices.split("|"))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def __getitem__(self, key: str) -> str:
        """Draw a value for a word in braces. This makes the writer a mapping for `str.format_map`."""
        random = self.random
        makers: dict[str, Callable[[], str]] = {
            "year": lambda: str(random.randint(1980, 2026)),
            "number": lambda: str(random.randint(100, 699)),
            "digit": lambda: str(random.randint(1, 40)),
            "acronym": lambda: self.pick(MEETINGS) if self.chance(0.4) else random.choice(self.pools["dblp_acronym"]),
            "month": lambda: self.pick(MONTHS),
            "name": lambda: f"{self['given'][0] + '.' if self.initials else self['given']} {self['surname']}",
            "names": self.draw_names,
            "school": lambda: self.fill("University of {surname}|{surname} Institute of Technology|{surname} Labs"),
            "link": lambda: f"<a href=l>{self['title']}</a>",
            "low": lambda: " ".join(self["title"].lower().split()[-random.randint(2, 6) :]),
            "prose": lambda: " ".join(self.fill(PROSE) for _ in range(random.randint(1, 3))),
        }
        return makers[key]() if key in makers else random.choice(self.pools[f"dblp_{key}"])

    def fill(self, templates: str) -> str:
        """Choose one of the templates, and fill in its words in braces."""
        return self.pick(templates).format_map(self)

    def draw_names(self) -> str:
        *others, last = (self["name"] + "*" * self.chance(0.04) for _ in range(int(self.pick("1|2|2|3|3|4|5|6|9"))))
        if self.chance(0.05):
            return ", ".join([*others, last, self.pick("and others|et al")])
        if self.chance(0.04):
            return self.pick(" · | ◦ |; | ").join([*others, last])
        return ", ".join(others) + self.pick(", | and |, and ") + last if others else last

    def draw_page(self) -> str:
        heading = self.pick("<h2>{}</h2>|<h2>{}</h2>|<h3>{}</h3>|<h1>{}</h1>|<p><b>{}:</b></p>|<p>{}</p>")
        sections = [
            heading.format(self.pick(names)) * self.chance(0.93) + self.draw_other_list(lines)
            for names, lines in self.random.sample(list(SECTIONS.items()), self.random.randint(0, 4))
        ]
        for _ in range(int(self.pick("0|1|1|1|1|2"))):
            name = self.pick(
                PUBLICATION_HEADINGS if self.chance(0.82) else "Research|Selected Work|Recent results|Highlights|"
            )
            remarks = [f"<p>{self.fill(REMARKS + '|{prose}')}</p>" * self.chance(0.25) for _ in range(2)]
            section = heading.format(name) + self.draw_publication_list().join(remarks)
            sections.insert(self.random.randint(0, len(sections)), section)
        top = self.fill("<h1>{name}</h1><p>Professor<br>{school}<br>Phone: {number}-{number}</p><p>{prose}</p>|")
        wrap = self.pick("{}|<div>{}</div>")
        return f"<html><body>{top}{''.join(map(wrap.format, sections))}<p>{self.fill(REMARKS)}</p>"

    def frame_items(self, frame: tuple[str, str, str], items: list[list[str]], badge: str) -> str:
        """Return the HTML of a list in one of FRAMES. Each item is a list of lines."""
        outer, item, line = frame
        return outer.format(
            "".join(
                item.replace("BADGE", self.fill(badge)).format("".join(map(line.format, item_lines)))
                for item_lines in items
            )
        )

    def draw_other_list(self, templates: str) -> str:
        """Draw a list of something other than publications, from two of the templates."""
        chosen = "|".join(self.pick(templates) for _ in range(2))
        items = [self.fill(chosen).split("^") for _ in range(self.random.randint(1, 7))]
        return self.frame_items(self.random.choice(FRAMES), items, self.pick("{year}|{month} {year}|"))

    def draw_publication_list(self) -> str:
        """Draw a list of publications in one layout, perhaps under subheadings."""
        frame, style = self.random.choice(FRAMES), self.random.getrandbits(32)
        seeds = [style + index * self.chance(0.1) for index in range(6)]
        badge = self.pick("{acronym}|{year}|[{digit}]|{acronym} {year}|")
        subheading = self.pick("|||||<h4>{year}</h4>|<h3>{year}</h3>|<h4>{topic}</h4>|<p><b>{topic}</b></p>")
        return "".join(
            self.fill(subheading)
            + self.frame_items(
                frame, [self.draw_publication(seed) for seed in seeds[: self.random.randint(1, 6)]], badge
            )
            for _ in range(3 if subheading else 1)
        )

    def draw_publication(self, seed: int) -> list[str]:
        """Draw the HTML lines of one publication. `seed` fixes the choices of style that most of a list shares."""
        style = Random(seed)
        # Each roll is uniform in [0, 1), and is compared with thresholds to make related choices agree.
        variant_roll, break_roll, summary_roll, links_roll, number_roll, line_end_roll = (
            style.random() for _ in range(6)
        )
        looks = {
            "title": style.choice(["", "", "a", "a", "a", "b", "b", "i", "i", "ab", "ai", "h", "ah"]),
            "container": style.choice(["", "", "", "i", "i", "i", "b", "a"]),
            "author": style.choice(["", "", "", "", "i", "own b", "own b", "own a", "each a", "each a", "a", "b"]),
        }
        if variant_roll < 0.27 or break_roll < 0.35 or line_end_roll < 0.15:
            looks["title"] = looks["title"].replace("h", "b")
        if self.chance(0.15):
            looks["title"] = looks["title"].replace("a", "")
        pieces = (
            self.draw_printed_reference(wrapped=break_roll < 0.15)
            if variant_roll < 0.27
            else self.compose_reference(style, break_roll, line_end_roll)
        )
        if number_roll < 0.08:
            pieces[:0] = ("citation-number", self["digit"]), ("", ". ")
        number, html = next(self.numbers), ""
        for label, text in pieces:
            look = looks.get(label, "")
            parts = re.split("(,? and |, )", text) if " " in look else [text]
            for index, part in enumerate(parts):
                marked = "^".join(f'<data value="{number} {label}">{escape(line)}</data>' for line in part.split("^"))
                for letter in look.split(" ")[-1] * (index == 0 or (look == "each a" and index % 2 == 0)):
                    marked = "^".join(map(LOOKS[letter].format, marked.split("^")))
                html += marked
            if label == "title" and self.chance(0.03):
                html += f'<data value="{number} "> </data><b><data value="{number} note">Best Paper Award</data></b>'
        if links_roll < 0.4:
            html += (" " if links_roll < 0.2 else "^") + "[<a href=f>pdf</a>] [<a href=f>bib</a>]"
        lines = html.split("^")
        if summary_roll < 0.16:
            prose = self["prose"] + self.fill("||| Presented at {acronym} {year}.")
            lines.insert(
                1 if summary_roll < 0.06 and variant_roll >= 0.27 else len(lines),
                f'<data value="{number} {SUMMARY}">{prose}</data>',
            )
        if self.chance(0.07):
            lines.append(
                self.fill("<b>Best Paper Award</b>|(Oral presentation)|Acceptance rate: {digit}%|[Slides at 4]")
            )
        return lines

    def draw_printed_reference(self, *, wrapped: bool) -> list[Piece]:
        """Draw a real reference as a paper printed it, perhaps wrapped at 70 characters."""
        example, reached = self.random.choice(self.references), 0
        pieces: list[Piece] = []
        text = example.text.replace("^", " ")
        for index in range(70, len(text) * wrapped, 70):
            text = text[:index] + text[index:].replace(" ", "^", 1)
        for label, start, end, _ in example.spans:
            pieces += ("", text[reached:start]), (label, text[start:end])
            reached = end
        return [*pieces, ("", text[reached:])]

    def compose_reference(self, style: Random, break_roll: float, line_end_roll: float) -> list[Piece]:
        """Compose a reference as a homepage prints it.

        The order of its parts is spelt in letters: T for the title, A for the authors, W for "with" and the co-authors,
        Y for the year and V for the venue.
        """
        order = style.choice(
            ["TAV"] * 7 + ["ATV"] * 4 + ["TV", "TV", "TWV", "TWV", "TWV", "TVW", "TVA", "TVA", "TAV", "AYTV", "VTA"]
        )
        brackets = style.choice(["()", "()", "[]", *[""] * 4]) if order.startswith("TV") or break_roll < 0.1 else ""
        mark, quoted, short = style.choice([". ", ". ", ", ", ", ", " "]), style.random() < 0.15, style.random() < 0.4
        if style.random() < 0.13:  # the shortest form: "Title [ICML 2020]"
            order, break_roll, short, brackets = "TV", 0.0, True, style.choice(["()", "[]"])
        if self.chance(0.12 if order == "TV" else 0.05):
            order = order.replace("V", "")
        title = [("title", self["title"])]
        parts = {
            "T": [("", '"'), *title, ("", '"')] if quoted else title,
            "A": [("author", self.draw_names())],
            "W": [("", "(with "), ("author", self.draw_names()), ("", ")")]
            if style.random() < 0.6
            else [("", "with "), ("author", self.draw_names())],
            "Y": [("", "("), ("date", self["year"]), ("", ")")],
            "V": self.draw_venue(short=short, dated="Y" not in order),
        }
        if break_roll > 0.92 and "Y" not in order and not brackets:  # the year has a line or a cell of its own
            parts["V"][-2] = ("", ")^" if ")" in parts["V"][-2][1] else "^")
        if brackets:
            parts["V"] = [("", brackets[0]), *parts["V"], ("", brackets[1])]
        pieces = parts[order[0]].copy()
        for index, letter in enumerate(order[1:]):
            breaks = (
                break_roll >= 0.35 and letter != "Y" and not (line_end_roll < 0.15 and index == 0 and order[0] == "A")
            )
            breaks &= not (break_roll < 0.5 and index > 0) and not (letter == "V" and brackets)
            gap = (
                mark.strip() * (line_end_roll < 0.35) + "^"
                if breaks
                else mark
                if "T" in order[index : index + 2] or mark != " "
                else ", "
            )
            pieces += ("", " " if not breaks and parts[letter][0][1] in ("(", "[") else gap), *parts[letter]
        return [*pieces, ("", "." * (line_end_roll < 0.5))]

    def draw_venue(self, *, short: bool, dated: bool) -> list[Piece]:
        """Draw a venue, and its date if `dated`. A form is a series of "label=text" pieces, separated by ";"."""
        forms = "container={acronym};= |container={acronym};=, |container={acronym};= "
        forms += "|note=To appear;= ;container=in {acronym};= "
        if not short or self.chance(0.2):
            forms = (
                "container=In {event};=, |container={event} ({acronym});=, |container=Proceedings of the {event};=, |"
                "container={journal};=, ;volume={digit};=(;issue={digit};=), ;pages={number}-{number};=, |"
                "container={journal};=, |note=To appear;= ;container=in {journal};=, |container={event};= |"
                "container=arXiv preprint;=, |publisher={surname} Press;=, |note=Submitted;=, |"
                "genre=Technical Report {number};=, ;institution={school};=, "
            )
        pairs = (part.partition("=") for part in self.pick(forms).split(";"))
        pieces = [(label, text.format_map(self)) for label, _, text in pairs]
        return [*pieces, ("date", self.fill("{year}|{year}|{year}|{year}|{month} {year}"))] if dated else pieces[:-1]
