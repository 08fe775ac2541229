"""Splits a style sheet into rules by its braces alone. A shop's page embeds up to a megabyte of CSS."""

from cpython.unicode cimport PyUnicode_DecodeUTF8

cdef enum:
    LONGEST_STRING = 500  # bytes; a quote with no partner so near, on its line, opens none


cdef str decode(const char *text, Py_ssize_t start, Py_ssize_t end):
    return PyUnicode_DecodeUTF8(text + start, end - start, "replace")


cdef Py_ssize_t skip_string(const char *text, Py_ssize_t quote, Py_ssize_t size) noexcept:
    """Return the offset of the quote that closes a string, or `quote` if there is none."""
    cdef Py_ssize_t at
    for at in range(quote + 1, min(quote + LONGEST_STRING + 2, size)):
        if text[at] == text[quote]:
            return at
        if text[at] == b"\n":
            break
    return quote


def find_rules(str css not None, is_open_group):
    """Return the selectors and the body of each rule of a sheet that has no comments.

    A rule inside other blocks counts only if each is an at-rule for which `is_open_group(prelude)` holds.
    """
    cdef bytes encoded = css.encode("utf-8", "replace")
    cdef const char *text = encoded
    cdef Py_ssize_t at = 0, start = 0, size = len(encoded)
    cdef Py_ssize_t depth = 0, open_groups = 0  # the blocks around `at`, and how many of the outermost are open groups
    cdef Py_ssize_t body = -1  # where that of the current rule starts, if it counts
    cdef list rules = []
    cdef str prelude = ""
    while at < size:
        if text[at] == b"\\":
            at += 1
        elif text[at] == b'"' or text[at] == b"'":
            at = skip_string(text, at, size)
        elif text[at] == b"{":
            if depth == open_groups:
                prelude = decode(text, start, at).strip()
                body = -1 if prelude.startswith("@") else at + 1
                open_groups += body < 0 and bool(is_open_group(prelude))
            depth, start = depth + 1, at + 1
        elif text[at] == b"}":
            if depth == open_groups + 1 and body >= 0:
                rules.append((prelude, decode(text, body, at)))
            depth = max(depth - 1, 0)
            open_groups, start = min(open_groups, depth), at + 1
        elif text[at] == b";":
            start = at + 1
        at += 1
    return rules
