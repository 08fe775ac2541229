from benchmarks.speed import graphs, kernels


def test_every_kernel_is_timed_at_both_sizes(monkeypatch, tiny):
    for name, size in {"TOKENS": 4800, "ATTRIBUTES": 3000, "WEIGHTS": 9000, "ROWS": 200}.items():
        monkeypatch.setattr(kernels, name, size)
    monkeypatch.setattr(graphs, "VARIABLES", 1000)
    monkeypatch.setattr(kernels, "streaming_rate", lambda _: 30)
    [table] = kernels.time_kernels(tiny)
    gather, *others = table.rows  # The first is a difference of two times, so noise may give it any sign.
    assert (gather, len(others)) == ("gather and scatter, a token", 7)
    assert all(table.rows[name]["in cache"] > 0 and table.rows[name]["full size"] > 0 for name in others)
    assert [name.partition(",")[0] for name in others if "GB/s" in table.rows[name]] == ["optimiser"] * 2


def test_the_share_of_memory_is_what_the_full_size_adds():
    assert kernels.Limit("", "", 1, 4).memory_share == 0.75
    assert kernels.Limit("", "", 5, 4).memory_share == 0
