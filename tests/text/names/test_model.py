from ecrf.text.names.model import PATH, get_model, remember


def test_the_file_is_small():
    assert PATH.stat().st_size < 600_000


def test_words_are_found_by_their_folded_form():
    assert get_model().look_up("nadia")[0] == "G"
    assert get_model().look_up("ministerio") == "-O"
    assert get_model().look_up("qxzzyqx") is None


def test_letters_tell_new_words_from_new_names():
    assert get_model().weigh_letters("torfschutzgesellschaft") > 0 > get_model().weigh_letters("torfinowski")


def test_a_cache_does_not_grow_without_bound():
    calls = []
    double = remember(lambda number: calls.append(number) or 2 * number, size=3)
    assert [double(number) for number in (1, 1, 2, 3, 4, 1)] == [2, 2, 4, 6, 8, 2]
    assert calls == [1, 2, 3, 4, 1]
