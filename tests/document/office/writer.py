"""Writes small manuscripts from pieces of their markup."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

SAMPLES = Path(__file__).with_name("samples")
TYPES = ("docx", "odt", "rtf")
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_ODF = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "fo", "table", "draw", "svg"))


def archive(parts, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


def replace_part(file_type, part, content):
    """Return LibreOffice's sample with another content for one part."""
    with zipfile.ZipFile(SAMPLES / f"libreoffice.{file_type}") as sample:
        return archive({name: sample.read(name) for name in sample.namelist()} | {part: content})


def relations(targets, extra=""):
    rows = "".join(f'<Relationship Id="{kind}" Type="a/{kind}" Target="{path}"/>' for kind, path in targets.items())
    return f"<Relationships>{rows}{extra}</Relationships>"


def docx(body, namespace=WORD, main="document", **parts):
    """`parts` are the contents of the roots of other parts, such as `styles`."""
    roots = {main: ("document", f"<w:body>{body}</w:body>")} | {name: (name, xml) for name, xml in parts.items()}
    names = f'xmlns:w="{namespace}" xmlns:mc="urn:mc" xmlns:r="urn:r"'
    link = '<Relationship Id="link" Type="a/hyperlink" Target="https://example.org/" TargetMode="External"/>'
    return archive(
        {
            "_rels/.rels": relations({"officeDocument": f"/word/{main}.xml"}),
            f"word/_rels/{main}.xml.rels": relations({name: f"{name}.xml" for name in parts}, link),
            **{f"word/{name}.xml": f"<w:{tag} {names}>{xml}</w:{tag}>" for name, (tag, xml) in roots.items()},
        }
    )


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def paragraph(content, properties=""):
    """`content` is plain text, or markup."""
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def paragraphs(*contents):
    return "".join(map(paragraph, contents))


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def mark(kind, inner=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'


def code(text):
    """Word cuts a long instruction into runs anywhere."""
    return "".join(f"<w:r><w:instrText>{escape(text[n : n + 50])}</w:instrText></w:r>" for n in range(0, len(text), 50))


def field(instruction, result):
    return mark("begin") + code(instruction) + mark("separate") + result + mark("end")


def note_mark(number, kind="footnote"):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def notes(*contents, kind="footnote"):
    return "".join(f'<w:{kind} w:id="{n}">{paragraph(content)}</w:{kind}>' for n, content in enumerate(contents, 1))


def odt(body, styles="", **parts):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}"
    document = f"<office:document-content {_ODF}>{content}</office:text></office:body></office:document-content>"
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": document} | parts
    return archive(parts, zipfile.ZIP_STORED)


def plain(file_type, lines):
    """Write a paragraph for each line."""
    if file_type == "docx":
        return docx("".join(paragraph(run(line)) for line in lines))
    if file_type == "odt":
        return odt("".join(f"<text:p>{escape(line).replace(' ', '<text:s/>')}</text:p>" for line in lines))
    units = (memoryview(line.encode("utf-16-le")).cast("h") for line in lines)
    return ("{\\rtf1 " + "".join("".join(f"\\u{unit}?" for unit in line) + "\\par\n" for line in units) + "}").encode()
