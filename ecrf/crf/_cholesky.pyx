"""A Cholesky factorisation and its triangular solves, for `ecrf.crf.preconditioning`.

NumPy's would run on BLAS, whose threads would ignore `n_jobs` and make the model's rounding depend on their number.
Every inner loop here adds multiples of rows to another row, which compilers vectorise.
"""

import numpy as np

from libc.math cimport sqrt

# The diagonal is raised by this share, which outweighs the rounding of float32 and so keeps the matrix definite.
cdef float JITTER = 1e-4
cdef Py_ssize_t SAMPLES_IN_CACHE = 64


cdef inline void add_scaled(float *target, float factor, const float *source, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(size):
        target[j] += factor * source[j]


cdef void add_products(float *target, float sign, const float *rows, Py_ssize_t count, Py_ssize_t stride,
                       Py_ssize_t size) noexcept nogil:
    """Add sign * row[0] * row[:size] to the target for each of `count` rows, four at a time."""
    cdef Py_ssize_t j
    cdef float a, b, c, d
    while count >= 4:
        a, b, c, d = sign * rows[0], sign * rows[stride], sign * rows[2 * stride], sign * rows[3 * stride]
        for j in range(size):
            target[j] += (a * rows[j] + b * rows[stride + j]) + (c * rows[2 * stride + j] + d * rows[3 * stride + j])
        rows, count = rows + 4 * stride, count - 4
    for j in range(count):
        add_scaled(target, sign * rows[j * stride], rows + j * stride, size)


cdef class Cholesky:
    """The upper triangular R for which R' R = I + G' G, where G is the matrix `samples` and ' transposes."""

    cdef float[:, ::1] factor  # R, with R' in the lower triangle

    def __init__(self, const float[:, ::1] samples):
        cdef Py_ssize_t i, j, count, first = 0, size = samples.shape[1]
        cdef float[:, ::1] factor = np.zeros((size, size), np.float32)
        cdef float pivot
        with nogil:
            while first < samples.shape[0]:
                count = min(SAMPLES_IN_CACHE, samples.shape[0] - first)
                for i in range(size):
                    add_products(&factor[i, i], 1, &samples[first, i], count, size, size - i)
                first += count
            for i in range(size):
                factor[i, i] += 1 + JITTER * factor[i, i]
                add_products(&factor[i, i], -1, &factor[0, i], i, size, size - i)
                factor[i, i] = pivot = sqrt(max(factor[i, i], 1))
                for j in range(i + 1, size):
                    factor[j, i] = factor[i, j] = factor[i, j] / pivot
        self.factor = factor

    def solve(self, vector):
        """Return the x for which R x = vector."""
        result = np.array(vector, np.float32).reshape(self.factor.shape[0])
        cdef float[::1] x = result
        cdef Py_ssize_t i
        for i in range(x.shape[0] - 1, -1, -1):
            x[i] /= self.factor[i, i]
            add_scaled(&x[0], -x[i], &self.factor[i, 0], i)
        return result

    def solve_transposed(self, vector):
        """Return the x for which R' x = vector."""
        result = np.array(vector, np.float32).reshape(self.factor.shape[0])
        cdef float[::1] x = result
        cdef Py_ssize_t i
        for i in range(x.shape[0]):
            x[i] /= self.factor[i, i]
            add_scaled(&x[i] + 1, -x[i], &self.factor[i, i] + 1, x.shape[0] - i - 1)
        return result
