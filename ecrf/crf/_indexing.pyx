"""One-off passes over a training set: numbering its attributes and listing what each token touches."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from ecrf._core cimport home_slot, prefetch

cdef enum:
    AHEAD = 24

cdef struct Slot:
    uint64_t key
    int32_t number
    int32_t count


cdef inline Slot *find(Slot *slots, int bits, uint64_t key) noexcept nogil:
    cdef size_t at = home_slot(key, bits)
    while (slots[at].key != key) & (slots[at].key != 0):
        at = (at + 1) & ((<size_t>1 << bits) - 1)
    return slots + at


def number_keys(const uint64_t[::1] keys):
    """Number the keys in order of first use, with 0 for key 0. Return ids[nnz], then keys[A] and counts[A] by id."""
    cdef Py_ssize_t k, at = 0, size = keys.shape[0], distinct = 1
    cdef int bits = 6
    ids_array = np.empty(size, np.int32)
    cdef int32_t[::1] ids = ids_array
    cdef uint8_t[::1] memory = np.zeros(sizeof(Slot) << bits, np.uint8), outgrown
    cdef Slot *slots = <Slot *>&memory[0]
    cdef Slot *slot
    while at < size:
        outgrown, bits = memory, bits + 2
        memory = np.zeros(sizeof(Slot) << bits, np.uint8)
        slot, slots = slots, <Slot *>&memory[0]
        with nogil:
            for k in range(outgrown.shape[0] // <Py_ssize_t>sizeof(Slot)):
                if slot[k].key:
                    find(slots, bits, slot[k].key)[0] = slot[k]
            while at < size and distinct < <Py_ssize_t>1 << (bits - 1):
                if at + AHEAD < size:
                    prefetch(slots + home_slot(keys[at + AHEAD], bits))
                slot = find(slots, bits, keys[at])
                if keys[at]:
                    if not slot.key:
                        slot[0] = Slot(keys[at], distinct, 0)
                        distinct += 1
                    slot.count += slot.count < 0x7FFFFFFF
                ids[at] = slot.number
                at += 1
    keys_array, counts_array = np.zeros(distinct, np.uint64), np.zeros(distinct, np.int32)
    cdef uint64_t[::1] keys_by_id = keys_array
    cdef int32_t[::1] counts = counts_array
    for k in range(<Py_ssize_t>1 << bits):
        keys_by_id[slots[k].number], counts[slots[k].number] = slots[k].key, slots[k].count
    keys_by_id[0], counts[0] = 0, 0
    return ids_array, keys_array, counts_array


def seen_pairs(const int64_t[::1] indptr, const int32_t[::1] ids, const int32_t[::1] label_ids,
               const uint8_t[::1] kept, Py_ssize_t label_count):
    """Return offsets[A + 1] and labels: a kept attribute a occurs with labels[offsets[a]:offsets[a + 1]]."""
    cdef Py_ssize_t t, at, a, byte, bit, label, total = 0
    cdef uint8_t[:, ::1] seen = np.zeros((kept.shape[0], (label_count + 7) // 8), np.uint8)
    cdef uint8_t flags
    with nogil:
        for t in range(label_ids.shape[0]):
            byte, flags = label_ids[t] // 8, 1 << label_ids[t] % 8
            for at in range(indptr[t], indptr[t + 1]):
                total += (seen[ids[at], byte] & flags) == 0
                seen[ids[at], byte] |= flags
    offsets_array, labels_array = np.zeros(kept.shape[0] + 1, np.int64), np.empty(total + 1, np.uint16)
    cdef int64_t[::1] offsets = offsets_array
    cdef uint16_t[::1] labels = labels_array
    total = 0
    with nogil:
        for a in range(kept.shape[0]):
            for byte in range(seen.shape[1] if kept[a] else 0):
                flags, label = seen[a, byte], 8 * byte
                for bit in range(8 if flags else 0):
                    labels[total] = label + bit
                    total += flags >> bit & 1
            offsets[a + 1] = total
    return offsets_array, labels_array[:total]


def list_rows(const int64_t[::1] indptr, const int32_t[::1] ids, const float[::1] values, const int32_t[::1] row_of,
              Py_ssize_t total):
    """Keep the `total` occurrences whose attribute has a row (row_of >= 0). Return their indptr, rows and values."""
    cdef Py_ssize_t t, at, size = 0
    cdef bint valued = values is not None
    cdef Py_ssize_t room = total + 1  # Each occurrence is written before it is known to be kept.
    arrays = np.zeros(indptr.shape[0], np.int64), np.empty(room, np.int32), np.empty(valued * room, np.float32)
    cdef int64_t[::1] row_indptr = arrays[0]
    cdef int32_t[::1] rows = arrays[1]
    cdef float[::1] row_values = arrays[2]
    with nogil:
        for t in range(indptr.shape[0] - 1):
            for at in range(indptr[t], indptr[t + 1]):
                rows[size] = row_of[ids[at]]
                if valued:
                    row_values[size] = values[at]
                size += rows[size] >= 0
            row_indptr[t + 1] = size
    return arrays[0], arrays[1], arrays[2] if valued else None


def list_cells(const int64_t[::1] starts, const int64_t[::1] indptr, const int32_t[::1] ids, const float[::1] values,
               const int32_t[::1] row_of, const int64_t[::1] offsets, const uint16_t[::1] labels, Py_ssize_t width,
               Py_ssize_t total):
    """List, by sequence, the `total` uses of weights outside rows: their offsets, (weight, lattice cell) and values."""
    cdef Py_ssize_t s, t, at, k, size = 0
    cdef bint valued = values is not None
    arrays = np.zeros(starts.shape[0], np.int64), np.empty((total, 2), np.int32), np.empty(valued * total, np.float32)
    cdef int64_t[::1] cell_starts = arrays[0]
    cdef int32_t[:, ::1] cells = arrays[1]
    cdef float[::1] cell_values = arrays[2]
    with nogil:
        for s in range(starts.shape[0] - 1):
            for t in range(starts[s], starts[s + 1]):
                for at in range(indptr[t], indptr[t + 1]):
                    if row_of[ids[at]] >= 0:
                        continue
                    for k in range(offsets[ids[at]], offsets[ids[at] + 1]):
                        cells[size, 0], cells[size, 1] = k, (t - starts[s]) * width + labels[k]
                        if valued:
                            cell_values[size] = values[at]
                        size += 1
            cell_starts[s + 1] = size
    return arrays[0], arrays[1], arrays[2] if valued else None
