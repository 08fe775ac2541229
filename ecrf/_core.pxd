# C declarations that the compiled modules share. _kernels/kernels.h documents the structs and kernels.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t


cdef extern from "_kernels/kernels.h" nogil:
    enum: ROW_STEP
    enum: MAX_SPARSE_WIDTH

    ctypedef struct SparseMatrix:
        float least
        Py_ssize_t row_count, block_width, diagonal_count
        const int32_t *rows
        const int32_t *columns
        const int32_t *corners
        const float *block
        const float *diagonals

    ctypedef struct Lattice:
        Py_ssize_t labels, width, capacity
        float *transitions
        float *transitions_t
        float *exp_trans
        float *exp_trans_t
        const SparseMatrix *sparse
        float *padding
        double max_transition
        float min_normaliser
        float *scores
        float *emit
        float *alpha
        float *emit_beta

    ctypedef struct RowLists:
        const int64_t *indptr
        const int32_t *ids
        const float *values
        Py_ssize_t id_count, row_count, width

    ctypedef struct CellList:
        const int32_t *cells
        const float *values
        Py_ssize_t count, weight_count, cell_count

    ctypedef struct Descent:
        float c1, c2
        const float *units
        float *x
        float *gradient
        float *trial
        float *trial_gradient
        float *pseudo_gradient
        float *direction
        float *history
        Py_ssize_t stride

    ctypedef struct PairGraph:
        Py_ssize_t count, safe_degree
        const int32_t *starts
        const int32_t *routes
        const uint8_t *twins
        const int32_t *cells
        const double *scores
        const float *tables
        float *priors
        float *messages

    ctypedef struct Kernels:
        const char *name
        void (*gather)(const RowLists *, Py_ssize_t, Py_ssize_t, const float *, Py_ssize_t, float *) noexcept nogil
        void (*scatter)(const RowLists *, Py_ssize_t, Py_ssize_t, float *, Py_ssize_t, const float *) noexcept nogil
        void (*gather_cells)(const CellList *, Py_ssize_t, Py_ssize_t, const float *, float *) noexcept nogil
        void (*scatter_cells)(const CellList *, Py_ssize_t, Py_ssize_t, float *, const float *) noexcept nogil
        bint (*shift_scores)(const Lattice *, Py_ssize_t) noexcept nogil
        void (*viterbi)(const Lattice *, Py_ssize_t, int32_t *) noexcept nogil
        bint (*forward)(const Lattice *, Py_ssize_t, double *) noexcept nogil
        void (*backward)(const Lattice *, Py_ssize_t, float) noexcept nogil
        void (*add_pairs)(const Lattice *, Py_ssize_t, Py_ssize_t, float *) noexcept nogil
        double (*set_direction)(const Descent *, Py_ssize_t, Py_ssize_t, const float *, Py_ssize_t) noexcept nogil
        void (*set_trial)(const Descent *, Py_ssize_t, Py_ssize_t, float, double *) noexcept nogil
        void (*record_step)(const Descent *, Py_ssize_t, Py_ssize_t, Py_ssize_t, Py_ssize_t, double *) noexcept nogil
        void (*pair_priors)(const PairGraph *) noexcept nogil
        void (*pair_beliefs)(const PairGraph *, double *) noexcept nogil
        float (*pair_sweep)(const PairGraph *, const int32_t *, const int32_t *, float, bint, bint) noexcept nogil

    const Kernels *ecrf_avx2_kernels()
    const Kernels *ecrf_portable_kernels()
    const Kernels *ecrf_plain_kernels()
    void prefetch(const void *)
    void check_index(Py_ssize_t, Py_ssize_t)


cdef const Kernels *kernels() noexcept nogil


cdef class Transitions:
    cdef Lattice lattice
    cdef SparseMatrix sparse[2]
    cdef object memory, sparse_parts


cdef class Workspace:
    cdef Lattice lattice
    cdef Transitions transitions
    cdef void *memory
    cdef double *log_alpha  # [T, L], allocated when a sequence first needs logarithms
    cdef double *log_beta  # [T, L], in the same allocation
    cdef bint in_logs  # whether the last forward pass fell back to logarithms
    cdef double log_partition  # log Z of the shifted scores

    cdef bint load(self, const float[:, :] scores, Py_ssize_t first, Py_ssize_t tokens) noexcept nogil
    cdef int forward(self, Py_ssize_t tokens) except -1 nogil
    cdef void backward(self, Py_ssize_t tokens, float weight) noexcept nogil
    cdef void add_transitions_from_logs(self, Py_ssize_t tokens, double weight, double *counts) noexcept nogil
    cdef double span_probability(self, Py_ssize_t tokens, const int32_t *path, Py_ssize_t first, Py_ssize_t end,
                                 Py_ssize_t barred) noexcept nogil


cdef inline int check_signals_if_due(double *work_done, const Lattice *lattice, Py_ssize_t tokens) except -1 nogil:
    """Count the pairs of labels that a sequence visited, and take the GIL to let Ctrl-C through after 2 ** 28."""
    work_done[0] += <double>tokens * lattice.labels * lattice.width
    if work_done[0] > 1 << 28:
        work_done[0] = 0
        with gil:
            PyErr_CheckSignals()
    return 0


cdef inline size_t home_slot(uint64_t key, int bits) noexcept nogil:
    """Return the first slot to probe in a table of 2 ** bits. Fibonacci hashing spreads even keys like 1, 2, 3."""
    return (key * 0x9E3779B97F4A7C15ULL) >> (64 - bits)
