"""Invented papers with footnotes, endnotes or neither, and with all that may be mistaken for notes."""

from dataclasses import replace

from ecrf.kinds.citation.in_pdf.notes import model
from training.notes.design import Design, Style
from training.notes.typesetting import Typesetter
from training.shared.prose import Writer
from training.works.texts import Texts

# How often each thing stands in the main text. Each is the name of a method of `Paper`.
_CONTENTS = {"paragraph": 60, "heading": 9, "quotation": 7, "items": 4, "table": 4, "figure": 3, "contents": 0.5}
_NOTES_HEADINGS = [
    "Notes",
    "NOTES",
    "Endnotes",
    "Anmerkungen",
    "Notas",
    "Note",
    "6. Notes",
    "4 Notes",
    "Notes to chapter 1",
]


class Paper:
    """One paper, which is set as soon as it is made."""

    def __init__(self, texts: Texts) -> None:
        self._texts, self._filler, self._random = texts, texts.filler, texts.random
        self._design = design = Design(texts.random)
        self._writer = Writer(texts.random, design.language)
        self._citing_share = self._random.choice([0.1, 0.6, 0.9, 1])
        self._short_share = self._random.choice([0, 0.1, 0.3, 0.8])
        self.setter = Typesetter(design, texts.random, self._write_note)
        if self._chance(0.6):
            self._add_front_matter()
        elif not design.restarts and design.placement != "end":
            self.setter.number = self._random.randint(0, self._random.choice([20, 300]))
        chapters = self._random.choice([1, 1, 1, 2, 3])
        collected = self._chance(0.5)  # whether the endnotes of all the chapters stand at the end
        for chapter in range(chapters):
            self._add_chapter(self._random.randint(1, 4 // chapters + 1))
            if not collected or chapter == chapters - 1:
                self._add_endnotes()
            self.setter.number *= self._chance(0.3)
        self._add_back_matter()
        self.setter.end_page()
        self._add_furniture()

    def add_paragraph(self) -> None:
        self.setter.add(self._write_prose(self._random.randint(1, 6)), self._design.body, calls=True)

    def add_heading(self) -> None:
        number = self._random.choice(["", "", "{} ", "{}. ", "{}.1 "]).format(len(self.setter.pages))
        self.setter.add(number + self._write_title(), self._design.heading)
        self.add_paragraph()

    def add_quotation(self) -> None:
        style = replace(self._design.small, first=2, hang=2)
        self.setter.add(self._write_prose(self._random.randint(1, 3)), style, calls=True)
        self.setter.skip(style.size * self._random.random())

    def add_items(self) -> None:
        self._add_points()
        self.add_paragraph()

    def _add_points(self) -> None:
        """Add numbered points, examples, steps or events."""
        is_dated = self._chance(0.3)
        style = self._random.choice([self._design.body] * 3 + [self._design.small])
        first, hang = self._random.choice([(0, 0), (0, 0), (0, 1.5), (0, 1.5), (1.2, 2.5)])
        style = replace(style, first=first, hang=hang, space=self._random.choice([0, 0.3, 0.3, 0.8]))
        pattern = self._random.choice(["{}. ", "{}. ", "({}) ", "{}) ", "{} ", "* ", "• "])
        start = self._random.choice([1, 1, 1, 4, 12])
        for number in range(start, start + self._random.randint(2, 8)):
            text = self._write_prose(self._random.randint(1, 3)) if self._chance(0.7) else self._write_title()
            date = f" ({self._random.randint(1700, 2025)})." * is_dated
            self.setter.add(pattern.format(number) + text + date, style, calls=self._chance(0.3))

    def add_table(self) -> None:
        random, style = self._random, replace(self._design.small, space=0)
        self.setter.add(f"Table {random.randint(1, 9)}. {self._write_title()}", self._design.small)
        count, is_numbered = random.randint(2, 6 // self._design.columns + 1), self._chance(0.3)
        for number in range(1, random.randint(4, 14)):
            cells = [str(round(random.uniform(0, 200), random.choice([None, 1]))) for _ in range(count)]
            self.setter.add("\t".join([f"{number} " * is_numbered + self._write_title()[:10], *cells]), style)
        for mark in random.choice(["abc", "123", ["*", "**", "***"], [""]])[: random.randint(0, 3)]:
            self.setter.add(random.choice([self._write_prose(1), "p < 0.05", self._write_title()]), style, mark=mark)
        self.setter.skip(2 * style.size)

    def add_figure(self) -> None:
        self.setter.skip(self._random.uniform(40, 200))
        caption = (
            f"{self._random.choice(['Fig.', 'Figure', 'Abb.'])} {self._random.randint(1, 9)}. {self._write_prose(1)}"
        )
        self.setter.add(caption, self._design.small)
        self.setter.skip(self._design.body.size)

    def add_contents(self) -> None:
        style = replace(self._random.choice([self._design.body, self._design.small]), first=0, space=0.3)
        for number in range(1, self._random.randint(5, 15)):
            self.setter.add(f"{number} {self._write_title()[:25]}\t{number * 7}", style)
        self.setter.add(f"Notes\t{self._random.randint(100, 200)}", style)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _write_title(self) -> str:
        return self._texts.forms.write(self._random.choice(["titled", "title"]), "en")[:60]

    def _write_prose(self, length: int) -> str:
        return " ".join(
            self._writer.write_sentences() if self._chance(0.8) else self._filler.sentence() for _ in range(length)
        )

    def _write_note(self) -> str:
        text = self._draw_note()
        if not self._design.is_terse:
            return text
        return (text[:1].lower() + text[1:] if self._chance(0.4) else text).rstrip(".")

    def _draw_note(self) -> str:
        if not self._chance(self._citing_share):
            return self._filler.url() if self._chance(0.1) else self._write_prose(self._random.choice([1, 1, 1, 2, 6]))
        if self._chance(self._short_share):
            return (
                self._texts.forms.write(self._random.choice(["short", "short", "ibid"]), self._design.language).rstrip(
                    "."
                )
                + "."
            )
        layouts = self._random.choices(["footnote", "footnote", "single"], k=self._random.choice([1] * 9 + [4]))
        return " ".join(map(self._texts.write, layouts))

    def _add_front_matter(self) -> None:
        design, setter = self._design, self.setter
        setter.add(self._write_title(), Style(1.6 * design.body.size, 1.2, bold=True))
        setter.add(self._texts.forms.write("names", "en"), replace(design.body, space=1))
        for number in range(1, self._random.choice([1, 1, 3, 6])):
            affiliation = f"Department of {self._write_title()}, {self._texts.forms.write('place', 'en')}"
            setter.add(affiliation, replace(design.small, space=0), mark=str(number))
        setter.add(self._write_prose(4), design.small)
        if design.placement == "foot" and self._chance(0.4):
            setter.add_note("*", self._write_prose(1))

    def _add_chapter(self, pages: int) -> None:
        end = len(self.setter.pages) + pages - 1
        self.add_heading()
        while len(self.setter.pages) < end or self._chance(0.85):
            getattr(self, f"add_{self._random.choices(list(_CONTENTS), list(_CONTENTS.values()))[0]}")()
        if self._chance(0.15):
            self._add_points()

    def _add_endnotes(self) -> None:
        design, setter = self._design, self.setter
        if not setter.endnotes:
            return
        if starts_page := self._chance(0.4):
            setter.end_page()
        if self._chance(0.6 if starts_page else 0.9) or (
            design.note.size == design.body.size and design.calls != "raised"
        ):
            heading = self._random.choice(_NOTES_HEADINGS) if self._chance(0.9) else self._write_title()
            setter.add(heading, design.heading if self._chance(0.8) else replace(design.note, space=2))
        setter.skip(design.note.size * self._random.uniform(0.2, 1.5))
        if self._chance(0.15):
            setter.add(self._write_prose(1), design.note)
        is_divided = sum(mark == design.write_mark(1) for mark, _ in setter.endnotes) > 1
        for mark, text in setter.endnotes:
            if is_divided and mark == design.write_mark(1):
                setter.add(self._write_title(), replace(design.note, first=0, space=1.5, bold=self._chance(0.6)))
            setter.add(text, design.note, mark=mark, label=model.ENDNOTE)
        setter.endnotes.clear()

    def _add_back_matter(self) -> None:
        design, setter = self._design, self.setter
        if self._chance(0.15):  # a summary in numbered theses
            setter.add(self._filler.section_heading(), design.heading)
            style = replace(design.body, first=0, hang=self._random.choice([0, 1.5]), space=0.5)
            for number in range(1, self._random.randint(4, 10)):
                setter.add(f"{number}. {self._write_prose(4)}", style)
        if self._chance(0.3):
            setter.add(self._filler.list_heading(), design.heading)
            style = replace(self._random.choice([design.note, design.small]), first=0, hang=1.5, space=0.2)
            pattern = self._random.choice(["", "", "", "[{}] ", "{}. "])
            for number in range(1, self._random.randint(3, 25)):
                setter.add(pattern.format(number) + self._texts.write("single"), style)
        if self._chance(0.4):
            if self._chance(0.7):
                setter.add(self._filler.section_heading(), design.heading)
            setter.skip(design.body.size)
            setter.add(self._write_prose(2), self._random.choice([design.body, design.small]))

    def _add_furniture(self) -> None:
        """Add running heads and feet, some of which change from page to page, and the first page's notices."""
        design, random, filler = self._design, self._random, self._filler
        style = Style(random.choice([design.note.size, design.small.size, design.body.size, 7]), 1.2)
        foot = min(design.bottom + random.uniform(18, 45), design.height - 28)
        first = random.choice([1, random.randint(1, 300)])
        for baseline in design.top - random.uniform(15, 30), foot:
            pattern = random.choice(["", "{0}", "{0}", "{0} {1}", "{1} {0}", "{0}\t{1}", "{1}"])
            text, changes = filler.running_head(), self._chance(0.25)
            for page in range(1, len(self.setter.pages) + 1) if pattern else ():
                words = random.choice([filler.running_head, self._write_title])() if changes else text
                self.setter.put(page, pattern.format(first + page, words), style, design.left, baseline)
        for index in range(random.choice([0, 0, 1, 2])):
            notice = random.choice(
                [filler.sign_off(), filler.running_head(), f"© {filler.running_head()}", filler.doi()]
            )
            self.setter.put(1, notice, style, design.left, foot + (index + 1) * 1.2 * style.size)
