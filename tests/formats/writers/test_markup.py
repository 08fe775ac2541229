from ecrf.formats.writers.markup import render_head


def test_the_generator_is_named_within_the_first_500_bytes():
    head = render_head("A long title " * 50, "p { color: red }", "void 0").encode()
    assert b'<meta name="generator" content="ecrf">' in head[:500]
