"""Saved web pages, as text fragments with their place and their look."""

from ecrf.document.html.page import Fragment, Node, Page
from ecrf.document.html.reader import read_page

__all__ = ["Fragment", "Node", "Page", "read_page"]
