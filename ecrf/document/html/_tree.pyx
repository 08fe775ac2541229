"""A page's elements as flat lists, and the walk that turns them into nodes and fragments of text.

A shop's page has thousands of elements. lxml's parser fills the lists directly, which spares building its tree and then
wrapping each element for Python.
"""

from ecrf.datatypes import Look
from ecrf.document.html import layout as layouts
from ecrf.document.html.page import Fragment, Node
from ecrf.document.html.styles import TAG_STYLES, apply_style, font_tag_style, parse_style

cimport cython

cdef int JOIN = layouts.JOIN, SPACE = layouts.SPACE, BREAK = layouts.BREAK
cdef frozenset TEXTLESS_TAGS = frozenset("title script style noscript template select textarea svg iframe".split())
cdef frozenset PREFORMATTED_TAGS = frozenset(("pre", "xmp", "listing", "plaintext"))
cdef dict PLAIN_LAYOUTS = {tag: layouts.Layout(gap) for tag, gap in layouts.GAPS.items()}
cdef object UNKNOWN_LAYOUT = layouts.Layout(SPACE)
cdef object new_tuple = tuple.__new__  # twice as fast as a named tuple's constructor


class TooDeepError(Exception):
    """Elements are nested past the limit."""


class TooManyAttributesError(Exception):
    """An element has more attributes than the limit."""


@cython.final
cdef class Tree:
    """A target for lxml's parser. Each list has an entry for each element, in page order."""

    cdef readonly list tags, attributes
    cdef readonly list parents  # -1 for the root
    cdef readonly list ends  # the first element that is no descendant
    cdef readonly list texts, tails  # the text before its first child, and after its end tag
    cdef readonly dict by_name  # the elements of each "tag", ".class" and "#id", in order
    cdef list open_elements, pending_text
    cdef list text_list  # `texts` or `tails`, and
    cdef Py_ssize_t text_owner  # the element there that the pending text belongs to
    cdef Py_ssize_t max_depth, max_attributes
    cdef dict lists_by_classes  # for each value of the class attribute, its classes' lists in `by_name`

    def __init__(self, Py_ssize_t max_depth, Py_ssize_t max_attributes):
        self.tags, self.attributes, self.parents, self.ends, self.texts, self.tails = [], [], [], [], [], []
        self.by_name, self.lists_by_classes, self.open_elements, self.pending_text = {}, {}, [], []
        self.max_depth, self.max_attributes, self.text_list = max_depth, max_attributes, None

    def start(self, str tag, given):
        cdef Py_ssize_t depth = len(self.open_elements)
        cdef dict attributes = given if type(given) is dict else {}
        cdef object element = len(self.tags)
        if len(attributes) > self.max_attributes:
            raise TooManyAttributesError
        if depth >= self.max_depth:
            raise TooDeepError
        self.move_text_to(self.texts, element)
        self.tags.append(tag)
        self.attributes.append(attributes)
        self.parents.append(self.open_elements[depth - 1] if depth else -1)
        self.ends.append(element)
        self.texts.append("")
        self.tails.append("")
        self.open_elements.append(element)
        self.find_list(tag).append(element)
        if classes := attributes.get("class"):
            if (lists := self.lists_by_classes.get(classes)) is None:
                lists = [self.find_list("." + name) for name in dict.fromkeys(classes.split())]
                self.lists_by_classes[classes] = lists
            for elements in <list>lists:
                (<list>elements).append(element)
        if name := attributes.get("id"):
            self.find_list("#" + name).append(element)

    def data(self, str text):
        self.pending_text.append(text)

    def end(self, tag):
        if self.open_elements:
            element = self.open_elements.pop()
            self.ends[element] = len(self.tags)
            self.move_text_to(self.tails, element)

    def close(self):
        """Hand the lists to a new tree. This one is in a cycle with its parser, and so is not freed for a long time."""
        cdef Tree tree = Tree(self.max_depth, self.max_attributes)
        while self.open_elements:
            self.end(None)
        self.move_text_to(None, 0)
        tree.tags, tree.attributes, tree.parents, tree.ends = self.tags, self.attributes, self.parents, self.ends
        tree.texts, tree.tails, tree.by_name = self.texts, self.tails, self.by_name
        self.__init__(self.max_depth, self.max_attributes)
        return tree

    cdef list find_list(self, str name):
        if (elements := self.by_name.get(name)) is None:
            elements = self.by_name[name] = []
        return elements

    cdef int move_text_to(self, list text_list, Py_ssize_t owner) except -1:
        """Store the pending text, and say where the next belongs."""
        if self.pending_text:
            if self.text_list is not None:
                self.text_list[self.text_owner] = "".join(self.pending_text)
            self.pending_text = []
        self.text_list, self.text_owner = text_list, owner
        return 0


cdef bint has_block_content(Tree tree, Py_ssize_t element) except -1:
    """Whether an <svg> or <select> holds block-level elements. If so, it was left open or embeds HTML: read it."""
    if tree.tags[element] not in ("svg", "select"):
        return False
    return not layouts.BLOCK_TAGS.isdisjoint(tree.tags[element:tree.ends[element]])


cdef bint is_ornament(Tree tree, Py_ssize_t element) except -1:
    """Whether an element is a picture, a drop capital or the like, which parts no sentence wherever it is set."""
    if tree.ends[element] == element + 2 and not (tree.texts[element] + tree.tails[element + 1]).strip():
        element += 1  # as in a link around a picture
    return tree.ends[element] == element + 1 and len(tree.texts[element].strip()) < 2


@cython.final
cdef class Context:
    """An open element, with what its text and its children take from it."""

    cdef Context parent
    cdef Py_ssize_t element, end
    cdef object node, look
    cdef int gap, child_gap
    cdef bint is_preformatted, is_inline_block


@cython.final
cdef class Walk:
    """The nodes and fragments so far, and the gap that is pending."""

    cdef Tree tree
    cdef dict sheets
    cdef list nodes, fragments
    cdef Py_ssize_t line
    cdef int gap  # the widest since the last fragment
    cdef bint after_inline_block  # whether one has ended since the last text

    cdef Context open(self, Context parent, Py_ssize_t element):
        """Add an element's node and its first text."""
        cdef str tag = self.tree.tags[element]
        cdef dict attributes = self.tree.attributes[element]
        cdef tuple style = TAG_STYLES.get(tag, ()), inline = (), important = ()
        cdef Context context = Context.__new__(Context)
        layout, look = PLAIN_LAYOUTS.get(tag, UNKNOWN_LAYOUT), parent.look
        if tag == "font":
            style = tuple(font_tag_style(attributes.get("size", ""), attributes.get("color", "")))
        if "hidden" in attributes:
            style += (("display", "none"),)
        if "style" in attributes:
            inline, important = parse_style(attributes["style"])
        # The cascade, weakest first: the tag, sheets, inline style, !important in sheets, !important inline.
        if (matched := self.sheets.get(element)) is not None:
            inline = matched[0] + inline + matched[1]
        inline += important
        if style or inline:
            look = apply_style(look, style + inline)
        if parent.child_gap or inline:
            styled = layouts.lay_out(tag, inline, parent.child_gap)
            if not (styled.is_float and is_ornament(self.tree, element)):
                layout = styled
                if layout.is_inline_block and self.after_inline_block and not is_ornament(self.tree, element):
                    self.gap = max(self.gap, SPACE)
        context.gap, acts_as, context.child_gap, _, context.is_inline_block = <tuple>layout
        context.parent, context.element, context.end = parent, element, self.tree.ends[element]
        context.node, context.look = len(self.nodes), look
        context.is_preformatted = parent.is_preformatted or tag in PREFORMATTED_TAGS
        classes, name, href = attributes.get("class", ""), attributes.get("id", ""), attributes.get("href", "")
        self.nodes.append(new_tuple(Node, (parent.node, tag, classes, name, href, attributes, acts_as or tag)))
        self.add_text(self.tree.texts[element], context, context.gap)
        return context

    cdef Context close(self, Context context):
        """Add the text after an element, and return its parent."""
        self.after_inline_block |= context.is_inline_block
        self.add_text(self.tree.tails[context.element], context.parent, context.gap)
        return context.parent

    cdef int add_text(self, str text, Context context, int gap) except -1:
        """Add the text that follows a tag, which makes this gap."""
        self.gap = max(self.gap, gap)
        if not text:
            return 0
        self.after_inline_block = False
        if not context.is_preformatted:
            return self.add_piece(text, context)
        for piece in text.splitlines(True):
            self.add_piece(piece, context)
            if piece.endswith(("\r", "\n")):
                self.gap = BREAK
        return 0

    cdef int add_piece(self, str piece, Context context) except -1:
        if self.gap == JOIN and piece[0].isspace():
            self.gap = SPACE
        if not piece.isspace():
            self.line += self.gap == BREAK
            fields = " ".join(piece.split()), context.node, self.line, self.gap == SPACE, context.look
            self.fragments.append(new_tuple(Fragment, fields))
            self.gap = SPACE if piece[len(piece) - 1].isspace() else JOIN
        return 0


def lay_out_tree(Tree tree not None, dict sheets not None):
    """Return the tree's nodes and fragments. `sheets` has the declarations that style sheets give each element."""
    cdef Walk walk = Walk.__new__(Walk)
    cdef Context context = Context.__new__(Context)
    cdef Py_ssize_t element = 0, count = len(tree.tags)
    walk.tree, walk.sheets, walk.nodes, walk.fragments, walk.line, walk.gap = tree, sheets, [], [], -1, BREAK
    context.node, context.look, context.end = -1, Look(), count + 1
    while element < count:
        tag = tree.tags[element]
        if tag in TEXTLESS_TAGS and not has_block_content(tree, element):
            walk.add_text(tree.tails[element], context, PLAIN_LAYOUTS.get(tag, UNKNOWN_LAYOUT).gap)
            element = tree.ends[element]
        else:
            context = walk.open(context, element)
            element += 1
        while context.end <= element:
            context = walk.close(context)
    return walk.nodes, walk.fragments
