"""A writer of small PDFs for tests. Positions are in points from the top left; Courier's letters are 0.6 em wide."""

import textwrap

WIDTH, HEIGHT = 612, 792
PICTURE = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q\n"
FONTS = {
    name: f"/Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding"
    for name in ("Courier", "Courier-Bold", "Courier-Oblique", "Helvetica", "CMSY10")
}
# Glyphs with names that mean nothing, as in a bitmap font, in units of a hundredth of an em.
FONTS["Bitmap"] = (
    "/Type3 /FontBBox [0 0 50 100] /FontMatrix [1 0 0 1 0 0] /CharProcs <<>> /FirstChar 0 /LastChar 255 "
    f"/Widths [{'50 ' * 256}] /Encoding <</Differences [0 /a0]>>"
)


def text(x, y, words, size=10, font="Courier", *, matrix=(1, 0, 0, 1), colour=(0, 0, 0)):
    """Return the commands that draw `words` with their baseline at `y`."""
    transform = " ".join(map(str, (*matrix, x, HEIGHT - y)))
    encoded = words.encode("cp1252", "replace").hex()
    return f"BT {' '.join(map(str, colour))} rg /{font} {size} Tf {transform} Tm <{encoded}> Tj ET\n".encode()


def lines(x, y, rows, size=10, font="Courier", *, leading=1.2):
    return b"".join(text(x, y + index * leading * size, row, size, font) for index, row in enumerate(rows))


def pdf(*pages, page_entries="", trailer=""):
    """Build a PDF with one page for each string of drawing commands."""
    fonts = " ".join(f"/{name} <</Type /Font /Subtype {entries}>>" for name, entries in FONTS.items())
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>".encode(),
        f"<</Font <<{fonts}>>>>".encode(),
    ]
    for page in pages:
        entries = f"/MediaBox [0 0 {WIDTH} {HEIGHT}] /Resources 3 0 R /Contents {len(objects) + 2} 0 R {page_entries}"
        objects.append(f"<</Type /Page /Parent 2 0 R {entries}>>".encode())
        objects.append(b"<</Length %d>>\nstream\n%b\nendstream" % (len(page), page))
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"trailer\n<</Size {size} /Root 1 0 R {trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + b"xref\n0 %d\n" % size + table + end.encode()


class Typesetter:
    """A simple typesetter that flows paragraphs through columns and pages, with a running head and page numbers."""

    def __init__(self, columns=1, *, leading=1.2, line_numbers=False, page_top=None):
        self.columns, self.leading, self.line_numbers = columns, leading, line_numbers
        self.page_top = page_top  # drawing commands, 150 points high, for the top of each page but the first
        self.width = (500 - 20 * (columns - 1)) / columns
        self.pages, self.column, self.y, self.count = [], columns - 1, HEIGHT, 0

    def paragraph(self, words, size=7, font="Courier", *, first=0, hang=0, space=0):
        """Set a paragraph. `first` and `hang` indent its first line and its other lines, in letters."""
        self.y += space
        indents = {"initial_indent": " " * first, "subsequent_indent": " " * hang}
        for row in textwrap.wrap(words, int(self.width / (0.6 * size)), **indents):
            self.y += self.leading * size
            if self.y > 720:
                self.next_column()
            x = 56 + self.column * (self.width + 20) + 0.6 * size * (len(row) - len(row.lstrip()))
            if self.line_numbers:
                self.count += 1
                self.pages[-1] += text(570 if self.column else 28, self.y, str(self.count), 6)
            self.pages[-1] += text(x, self.y, row.lstrip(), size, font)

    def heading(self, words, size=10, font="Courier-Bold"):
        self.paragraph(words, size, font, space=12)
        self.y += 4

    def next_column(self):
        self.column = (self.column + 1) % self.columns
        if self.column == 0:
            head = text(56, 45, "J. Bread Hist. 12 (2019) 101-118", 7) + text(300, 755, str(101 + len(self.pages)), 7)
            self.pages.append(head + (self.page_top if self.page_top and self.pages else b""))
        self.y = 230 if self.page_top and len(self.pages) > 1 else 80

    def pdf(self):
        return pdf(*self.pages)
