# All the tests, with the fastest kernels.
make test TESTS="-q --durations=10"
