from benchmarks import graph, kernels


def test_every_kernel_is_timed_at_both_sizes(monkeypatch):
    for name, size in {"TOKENS": 4800, "ATTRIBUTES": 3000, "WEIGHTS": 9000, "ROWS": 200}.items():
        monkeypatch.setattr(kernels, name, size)
    monkeypatch.setattr(graph, "VARIABLES", 1000)
    gather, *others = kernels.limits(rounds=1)  # The first is a difference of two times, so noise may give it any sign.
    assert (gather.kernel, len(others)) == ("gather and scatter", 7)
    assert all(limit.cached > 0 and limit.full > 0 for limit in others)


def test_the_share_of_memory_is_what_the_full_size_adds():
    assert kernels.Limit("", "", 1, 4).memory_share == 0.75
    assert kernels.Limit("", "", 5, 4).memory_share == 0
