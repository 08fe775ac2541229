"""Reading a PDF's XMP metadata, which PDFium does not offer.

XMP is stored uncompressed so that it can be found by scanning. Only the two ends of a large file are scanned, which is
where programs write it.
"""

from pathlib import Path

from ecrf.text.patterns import lazy

_SCANNED_BYTES = 1 << 20  # at each end
_MAX_PACKET_BYTES = 1 << 18
_MAX_PACKETS = 20
_OPENING, _CLOSING = b"<rdf:RDF", b"</rdf:RDF>"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_NAMESPACE = lazy(r"\{[^}]*?(prism|pdfx|crossmark|purl\.org/dc/)")


def read_xmp(file: bytes | Path) -> list[dict[str, str]]:
    """Return the PRISM, Dublin Core and Crossmark properties of each packet, by their names without a prefix.

    A file may have several packets, since a figure or an earlier revision can bring its own.
    """
    data, packets, end = _read_ends(file), [], 0
    for _ in range(_MAX_PACKETS):
        if (start := data.find(_OPENING, end)) < 0:
            break
        end = max(data.find(_CLOSING, start, start + _MAX_PACKET_BYTES), start + 1)
        if b"prism" in (packet := data[start : end + len(_CLOSING)]) or b"10." in packet:
            packets.append(_parse_packet(packet))
    return packets


def _read_ends(file: bytes | Path) -> bytes:
    if isinstance(file, bytes):
        return file[:_SCANNED_BYTES] + file[max(len(file) - _SCANNED_BYTES, _SCANNED_BYTES) :]
    with open(file, "rb") as stream:
        head = stream.read(_SCANNED_BYTES)
        stream.seek(max(file.stat().st_size - _SCANNED_BYTES, _SCANNED_BYTES))
        return head + stream.read(_SCANNED_BYTES)


def _parse_packet(packet: bytes) -> dict[str, str]:
    """Return a packet's own properties, which are attributes or children of a description. A damaged one has none."""
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        root = fromstring(packet)
    except ParseError:
        return {}
    properties: dict[str, str] = {}
    for description in root.iterfind(f"{_RDF}Description"):
        children = ((child.tag, next(filter(str.strip, child.itertext()), "")) for child in description)
        for name, value in (*description.items(), *children):
            if _NAMESPACE.match(name) and value.strip():
                properties.setdefault(name.rpartition("}")[2], " ".join(value.split()))
    return properties
