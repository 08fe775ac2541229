"""What the HTML files share: a head that lets them load nothing, and users' text made safe."""

from base64 import b64encode
from hashlib import sha256
from html import escape

from ecrf.text.printable import make_printable


def render_head(title: str, style: str, script: str = "") -> str:
    """Write a page up to the opening of its body. Only this style and this script may run, whatever the text holds.

    The generator's name must stay within the first 500 bytes, where the reader of a crawl looks for it.
    """
    policy = f"default-src 'none'; style-src {_digest(style)}" + (f"; script-src {_digest(script)}" if script else "")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="generator" content="ecrf">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
"""


def escape_html(text: str) -> str:
    return escape(make_printable(text))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
