# The compiled modules' tests, with the kernels that an AVX2 processor would not choose.
for kernels in portable plain; do
    step "$kernels kernels"
    ECRF_KERNELS=$kernels make test TESTS="-q --compiled"
done
