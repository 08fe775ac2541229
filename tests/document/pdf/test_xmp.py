from ecrf.document.pdf.xmp import read_xmp


def packet(title, **prism):
    properties = "".join(f"<prism:{name}>{value}</prism:{name}>" for name, value in prism.items())
    return (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/" '
        f'prism:issn="1234-5678"><dc:title><rdf:Alt>\n<rdf:li>{title}</rdf:li></rdf:Alt></dc:title>{properties}'
        "</rdf:Description></rdf:RDF>"
    ).encode()


def test_attributes_and_children_are_read():
    assert read_xmp(packet("On\n  Moths", volume="14")) == [{"issn": "1234-5678", "title": "On Moths", "volume": "14"}]


def test_both_ends_of_a_large_file_are_read(tmp_path):
    file = packet("First") + b" " * (2 << 20) + packet("Middle") + b" " * (2 << 20) + packet("Last")
    (tmp_path / "a.pdf").write_bytes(file)
    assert [found["title"] for found in read_xmp(file)] == ["First", "Last"]
    assert read_xmp(tmp_path / "a.pdf") == read_xmp(file)


def test_a_damaged_packet_takes_nothing_from_the_next():
    assert [found.get("title") for found in read_xmp(packet("A & B") + packet("Whole"))] == [None, "Whole"]
