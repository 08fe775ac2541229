"""Feature keys from columns of hashes, so that no feature string or dict is ever built."""

from libc.stdint cimport int64_t, uint64_t

# What a column holds beyond either end of a sequence.
cdef uint64_t OUTSIDE = 0x9E3779B97F4A7C15ULL


cdef inline uint64_t mix(uint64_t key, uint64_t value) noexcept nogil:
    key = (key ^ value) * <uint64_t>0xD6E8FEB86659FD93ULL
    return key ^ (key >> 32)


def combine(
    const uint64_t[:, ::1] columns,
    const int64_t[::1] starts,
    const uint64_t[::1] seeds,
    const int64_t[::1] bounds,
    const int64_t[:, ::1] parts,
    uint64_t[:, ::1] keys,
):
    """Fill keys [N, F] from columns [C, N], for the sequences that starts [S + 1] marks.

    Feature f mixes seeds[f] with its parts[bounds[f]:bounds[f + 1]], each a (column, offset).
    Its key is 0, which means "absent", wherever one of those parts is 0.
    """
    cdef Py_ssize_t n_features = seeds.shape[0], s, t, f, p
    cdef int64_t first, last, at
    cdef uint64_t key, value

    if keys.shape[0] != columns.shape[1] or keys.shape[1] != n_features or bounds.shape[0] != n_features + 1:
        raise ValueError("columns, seeds, bounds and keys disagree in shape")
    if parts.shape[1] != 2:
        raise ValueError("a part is a column and an offset")
    for s in range(starts.shape[0]):
        if not 0 <= starts[s] <= keys.shape[0]:
            raise ValueError("a sequence lies outside the columns")
    for f in range(n_features + 1):
        if not 0 <= bounds[f] <= parts.shape[0]:
            raise ValueError("a feature lies outside the parts")
    for p in range(parts.shape[0]):
        if not 0 <= parts[p, 0] < columns.shape[0]:
            raise ValueError("a part names no column")

    with nogil:
        for s in range(starts.shape[0] - 1):
            first, last = starts[s], starts[s + 1]
            for f in range(n_features):
                for t in range(first, last):
                    key = seeds[f]
                    for p in range(bounds[f], bounds[f + 1]):
                        at = t + parts[p, 1]
                        value = columns[parts[p, 0], at] if first <= at < last else OUTSIDE
                        if value == 0:
                            key = 0
                            break
                        key = mix(key, value)
                    keys[t, f] = key
