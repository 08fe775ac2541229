"""Reading a saved web page into text fragments, each with its look and its place in the tree.

Start with `reader.read_page`, which returns the `Page` defined in `page`. `decoding` gives the text, and `markup`
parses it into a `_tree`. `styles`, `sheets` and `matching` work out looks from tags and CSS, and `layout` where lines
end. `blocks` turns groups of fragments into blocks, and `structured` reads schema.org markup.
"""

from ecrf.document.html.page import Fragment, Node, Page
from ecrf.document.html.reader import read_page

__all__ = ["Fragment", "Node", "Page", "read_page"]
