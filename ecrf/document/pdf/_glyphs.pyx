"""Gathering a PDF page's characters into pieces, each of one look on one baseline.

A page has thousands of characters and each takes several calls to PDFium, which is too slow through ctypes. The caller
passes the addresses of PDFium's functions, so that this module need not be linked against it.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport fabs, hypot
from libc.string cimport memset


cdef struct Matrix:
    float a, b, c, d, e, f

cdef struct Rectangle:
    float left, top, right, bottom

cdef struct Pdfium:  # PDFium's functions, in the order of FUNCTIONS
    unsigned int (*unicode)(void*, int) noexcept
    void* (*text_object)(void*, int) noexcept
    int (*origin)(void*, int, double*, double*) noexcept
    int (*loose_box)(void*, int, Rectangle*) noexcept
    int (*matrix)(void*, int, Matrix*) noexcept
    double (*font_size)(void*, int) noexcept
    int (*colour)(void*, int, unsigned int*, unsigned int*, unsigned int*, unsigned int*) noexcept
    int (*unmapped)(void*, int) noexcept
    void* (*font)(void*) noexcept

FUNCTIONS = (
    "FPDFText_GetUnicode", "FPDFText_GetTextObject", "FPDFText_GetCharOrigin", "FPDFText_GetLooseCharBox",
    "FPDFText_GetMatrix", "FPDFText_GetFontSize", "FPDFText_GetFillColor", "FPDFText_HasUnicodeMapError",
    "FPDFTextObj_GetFont",
)

cdef struct Style:
    void* font
    double size
    int turn  # quarter turns anticlockwise, or OBLIQUE
    bint slanted
    unsigned int colour

cdef struct Glyph:
    Style style
    double left, right, baseline  # measured along the text's own direction, and downwards across it
    unsigned int code  # the code point, or 0 once this accent has become another glyph's mark
    unsigned int mark  # a combining accent, or 0
    bint spaced  # whether a space comes before it
    bint by_accent  # whether it follows a loose accent, where PDFium's spaces are unreliable

cdef enum:
    OBLIQUE = 4
    ACCENT_REACH = 200  # glyphs searched on each side of an accent, which PDFium may move to the end of its line

# In ems: the least gap that is a space after an accent; the least widening of the letter spacing that is a space; the
# gap that ends a piece; and the most by which the baselines in one piece may differ.
cdef double WORD_GAP = 0.14, KERNED_GAP = 0.12, WIDE_GAP = 0.8, SAME_BASELINE = 0.12


def pieces(size_t text_page, int count, const size_t[::1] functions):
    """Return a page's pieces in PDFium's order, and the number of characters that their fonts do not map to Unicode.

    `text_page` is the address of PDFium's text page, and `count` its number of characters. `functions` holds the
    address of each of FUNCTIONS. The stub lists the fields of a piece.
    """
    cdef int unmapped = 0
    if functions.shape[0] != len(FUNCTIONS) or count < 0:
        raise ValueError("one address is needed for each of FUNCTIONS, and a count of 0 or more")
    cdef Glyph* glyphs = <Glyph*>PyMem_Malloc((count + 1) * sizeof(Glyph))
    cdef unsigned int* codes = <unsigned int*>PyMem_Malloc((count + 1) * 3 * sizeof(unsigned int))
    try:
        if glyphs == NULL or codes == NULL:
            raise MemoryError
        count = read_glyphs(<const Pdfium*>&functions[0], <void*>text_page, count, glyphs, &unmapped)
        return gather(glyphs, attach_accents(glyphs, count), codes), unmapped
    finally:
        PyMem_Free(glyphs)
        PyMem_Free(codes)


cdef int read_glyphs(const Pdfium* pdfium, void* page, int count, Glyph* glyphs, int* unmapped) noexcept:
    """Fill `glyphs` with the page's characters other than white space, and return their number."""
    cdef int index, filled = 0
    cdef unsigned int code
    cdef bint spaced = False
    cdef void* owner
    cdef void* last_owner = NULL
    cdef double x = 0, y = 0
    cdef Style style
    cdef Rectangle box
    cdef Glyph* glyph
    memset(&style, 0, sizeof(Style))
    for index in range(count):
        code = pdfium.unicode(page, index)
        if code == 32 or code == 9 or code == 0xA0 or 0x2000 <= code <= 0x200A or code == 0x202F or code == 0x3000:
            spaced = True
            continue
        owner = pdfium.text_object(page, index)
        if owner == NULL or code == 10 or code == 13 or code == 0x200B or code == 0xFEFF:
            continue
        if not (pdfium.origin(page, index, &x, &y) and pdfium.loose_box(page, index, &box)):
            continue
        if owner != last_owner:
            read_style(pdfium, page, index, &style)
            style.font, last_owner = pdfium.font(owner), owner
        unmapped[0] += pdfium.unmapped(page, index) == 1
        if code == 2 or code == 0xFFFE or code == 0xAD:  # a hyphen at a line's end
            code = 45
        elif code == 0 or code > 0x10FFFF:
            code = 0xFFFD
        glyph = &glyphs[filled]
        glyph.style, glyph.code, glyph.mark, glyph.spaced, glyph.by_accent = style, code, 0, spaced, False
        if style.turn == 1:
            glyph.left, glyph.right, glyph.baseline = y, box.top, x
        elif style.turn == 2:
            glyph.left, glyph.right, glyph.baseline = -x, -box.left, y
        elif style.turn == 3:
            glyph.left, glyph.right, glyph.baseline = -y, -box.bottom, -x
        else:
            glyph.left, glyph.right, glyph.baseline = x, box.right, -y
        if style.size > 0 and fabs(glyph.left) + fabs(glyph.right) + fabs(glyph.baseline) + style.size < 1e7:
            filled += 1
            spaced = False
    return filled


cdef void read_style(const Pdfium* pdfium, void* page, int index, Style* style) noexcept:
    """Fill in the size, direction, slant and colour of the character at `index`."""
    cdef Matrix m
    cdef unsigned int red = 0, green = 0, blue = 0, alpha = 0
    cdef double size = pdfium.font_size(page, index)
    memset(&m, 0, sizeof(Matrix))
    pdfium.matrix(page, index, &m)
    pdfium.colour(page, index, &red, &green, &blue, &alpha)
    style.colour = red << 16 | green << 8 | blue
    # The matrix takes the baseline to (a, b) and the stems to (c, d). The size is the height across the baseline.
    cdef double width = hypot(m.a, m.b), area = fabs(m.a * m.d - m.b * m.c)
    style.size = fabs(size) * area / width if width > 0 else 0
    style.slanted = fabs(m.a * m.c + m.b * m.d) > 0.1 * area
    if fabs(m.b) < 0.1 * fabs(m.a):
        style.turn = 0 if m.a * size > 0 else 2
    elif fabs(m.a) < 0.1 * fabs(m.b):
        style.turn = 1 if m.b * size > 0 else 3
    else:
        style.turn = OBLIQUE


# The combining form of each loose accent, which is one that is drawn as a glyph of its own, as TeX does.
cdef dict COMBINING = {
    ord(loose): ord(combining)
    for loose, combining in zip(
        "`´¨ˆ˜¯˘˙˚˝ˇ¸˛^~ˉˊˋ",
        "\u0300\u0301\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328\u0302\u0303\u0304\u0301\u0300",
    )
}


cdef int attach_accents(Glyph* glyphs, int count) except -1:
    """Make each loose accent the mark of the letter that it is printed on, and return the number of glyphs left."""
    cdef int index, base, kept = 0
    cdef unsigned int code
    for index in range(count):
        code = glyphs[index].code
        if (code == 94 or code == 96 or 126 <= code <= 0x2DD) and code in COMBINING:
            base = letter_under(glyphs, count, index)
            if base >= 0:
                glyphs[base].mark, glyphs[index].code, glyphs[index + 1].by_accent = COMBINING[code], 0, True
                if glyphs[base].code == 0x131:  # the dotless i
                    glyphs[base].code = 105
    for index in range(count):
        if glyphs[index].code:
            glyphs[kept] = glyphs[index]
            kept += 1
    return kept


cdef int letter_under(const Glyph* glyphs, int count, int accent) except -2:
    """Return the index of the letter on which an accent is most nearly centred, or -1 if it is on none."""
    cdef int index, best = -1
    cdef const Glyph* letter
    cdef double middle = (glyphs[accent].left + glyphs[accent].right) / 2, distance, least = 1e9
    for index in range(max(0, accent - ACCENT_REACH), min(count, accent + ACCENT_REACH)):
        letter = &glyphs[index]
        distance = fabs((letter.left + letter.right) / 2 - middle)
        if (
            letter.left < middle < letter.right
            and distance < least
            and fabs(letter.baseline - glyphs[accent].baseline) < 0.45 * letter.style.size
            and letter.style.turn == glyphs[accent].style.turn
            and letter.code not in COMBINING
            and chr(letter.code).isalpha()
        ):
            best, least = index, distance
    return best


cdef bint continues(const Glyph* last, const Glyph* glyph) noexcept:
    """Whether `glyph` belongs to the same piece as `last`: in the same style, on its baseline and close to it."""
    cdef double size = last.style.size
    if glyph.style.font != last.style.font or glyph.style.colour != last.style.colour:
        return False
    if glyph.style.turn != last.style.turn or glyph.style.slanted != last.style.slanted:
        return False
    if fabs(glyph.style.size - size) > 0.02 * size:
        return False
    if last.style.turn == OBLIQUE:
        return True
    if fabs(glyph.baseline - last.baseline) > SAME_BASELINE * size or glyph.left > last.right + WIDE_GAP * size:
        return False
    if reads_leftwards(last.code) or reads_leftwards(glyph.code):
        return glyph.right > last.left - WIDE_GAP * size
    return glyph.left > last.left - 0.5 * size


cdef inline bint reads_leftwards(unsigned int code) noexcept:
    """Whether a character is of a right-to-left script, such as Hebrew or Arabic."""
    return 0x590 <= code <= 0x8FF or 0xFB1D <= code <= 0xFEFC


cdef list gather(const Glyph* glyphs, int count, unsigned int* codes):
    """Join the glyphs into pieces. `codes` is scratch space for three code points a glyph: itself, mark and space."""
    cdef list found = []
    cdef int index = 0, length
    cdef const Glyph* first
    cdef const Glyph* glyph
    cdef double left, right, gap, tracking
    while index < count:
        first = glyph = &glyphs[index]
        length, left, right, tracking = 0, first.left, first.left, WIDE_GAP
        while True:
            codes[length], codes[length + 1] = glyph.code, glyph.mark
            length += 2 if glyph.mark else 1
            left, right = min(left, glyph.left), max(right, glyph.right)
            index += 1
            if index == count or not continues(glyph, glyph + 1):
                break
            glyph += 1
            gap = (glyph.left - right) / first.style.size
            # PDFium misses a space that kerning has narrowed. It is still wider than `tracking`, the last gap between
            # two letters.
            if gap > WORD_GAP if glyph.by_accent else glyph.spaced or gap > tracking + KERNED_GAP:
                codes[length] = 32
                length += 1
            else:
                tracking = max(gap, 0)
        text = (<char*>codes)[:4 * length].decode("utf-32", "surrogatepass")
        found.append((
            text, left, right, first.baseline, first.style.size, first.style.turn, <size_t>first.style.font,
            first.style.slanted, first.style.colour, first.spaced and not first.by_accent,
        ))
    return found
