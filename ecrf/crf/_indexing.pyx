"""Passes made once over a training set, to number its attributes and list the weights that each token uses.

A "use" is one attribute at one token. There are nnz uses of A attributes, and token t has the uses indptr[t]:indptr[t +
1].
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from ecrf._core cimport home_slot, prefetch

cdef enum:
    KEYS_AHEAD = 24  # the distance at which slots are prefetched

cdef struct Slot:
    uint64_t key
    int32_t number
    int32_t count


cdef inline Slot *find_slot(Slot *slots, int bits, uint64_t key) noexcept nogil:
    """Return the key's slot, or the empty one where it belongs, by linear probing."""
    cdef size_t index = home_slot(key, bits)
    while (slots[index].key != key) & (slots[index].key != 0):
        index = (index + 1) & ((<size_t>1 << bits) - 1)
    return slots + index


def number_keys(const uint64_t[::1] keys):
    """Number the keys in order of first use. Key 0 gets the number 0.

    Return ids[nnz], and the keys[A] and counts[A] of each id. The hash table grows fourfold when it is half full.
    """
    cdef Py_ssize_t k, use = 0, size = keys.shape[0], distinct = 1
    cdef int bits = 6
    ids_array = np.empty(size, np.int32)
    cdef int32_t[::1] ids = ids_array
    cdef uint8_t[::1] memory = np.zeros(sizeof(Slot) << bits, np.uint8), old_memory
    cdef Slot *slots = <Slot *>&memory[0]
    cdef Slot *slot
    while use < size:
        old_memory, bits = memory, bits + 2
        memory = np.zeros(sizeof(Slot) << bits, np.uint8)
        slot, slots = slots, <Slot *>&memory[0]
        with nogil:
            for k in range(old_memory.shape[0] // <Py_ssize_t>sizeof(Slot)):
                if slot[k].key:
                    find_slot(slots, bits, slot[k].key)[0] = slot[k]
            while use < size and distinct < <Py_ssize_t>1 << (bits - 1):
                if use + KEYS_AHEAD < size:
                    prefetch(slots + home_slot(keys[use + KEYS_AHEAD], bits))
                slot = find_slot(slots, bits, keys[use])
                if keys[use]:
                    if not slot.key:
                        slot[0] = Slot(keys[use], distinct, 0)
                        distinct += 1
                    slot.count += slot.count < 0x7FFFFFFF
                ids[use] = slot.number
                use += 1
    keys_array, counts_array = np.zeros(distinct, np.uint64), np.zeros(distinct, np.int32)
    cdef uint64_t[::1] keys_by_id = keys_array
    cdef int32_t[::1] counts = counts_array
    for k in range(<Py_ssize_t>1 << bits):
        keys_by_id[slots[k].number], counts[slots[k].number] = slots[k].key, slots[k].count
    keys_by_id[0], counts[0] = 0, 0
    return ids_array, keys_array, counts_array


def list_seen_pairs(const int64_t[::1] indptr, const int32_t[::1] ids, const int32_t[::1] label_ids,
                    const uint8_t[::1] kept, Py_ssize_t label_count):
    """List the labels with which each attribute occurs, for the attributes that are `kept`.

    Return offsets[A + 1] and labels, where attribute a has labels[offsets[a]:offsets[a + 1]], in ascending order.
    """
    cdef Py_ssize_t t, use, a, byte, bit, label, total = 0
    cdef uint8_t[:, ::1] seen = np.zeros((kept.shape[0], (label_count + 7) // 8), np.uint8)
    cdef uint8_t flags
    with nogil:
        for t in range(label_ids.shape[0]):
            byte, flags = label_ids[t] // 8, 1 << label_ids[t] % 8
            for use in range(indptr[t], indptr[t + 1]):
                total += (seen[ids[use], byte] & flags) == 0
                seen[ids[use], byte] |= flags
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
    """List, by token, the `total` uses of attributes that have a row (row_of >= 0).

    Return indptr[N + 1], row ids and values, as `RowLists` takes them. The ids and values have one spare entry.
    """
    cdef Py_ssize_t t, use, size = 0
    cdef bint valued = values is not None
    cdef Py_ssize_t capacity = total + 1  # To save a branch, each use is written before it is known to be kept.
    arrays = np.zeros(indptr.shape[0], np.int64), np.empty(capacity, np.int32), np.empty(valued * capacity, np.float32)
    cdef int64_t[::1] row_indptr = arrays[0]
    cdef int32_t[::1] rows = arrays[1]
    cdef float[::1] row_values = arrays[2]
    with nogil:
        for t in range(indptr.shape[0] - 1):
            for use in range(indptr[t], indptr[t + 1]):
                rows[size] = row_of[ids[use]]
                if valued:
                    row_values[size] = values[use]
                size += rows[size] >= 0
            row_indptr[t + 1] = size
    return arrays[0], arrays[1], arrays[2] if valued else None


def list_cells(const int64_t[::1] starts, const int64_t[::1] indptr, const int32_t[::1] ids, const float[::1] values,
               const int32_t[::1] row_of, const int64_t[::1] offsets, const uint16_t[::1] labels, Py_ssize_t width,
               Py_ssize_t total):
    """List, by sequence, the `total` uses of weights whose attribute has no row.

    Return offsets[S + 1], cells[total, 2] of (weight index, lattice cell) and values, as `CellList` takes them.
    """
    cdef Py_ssize_t s, t, use, k, size = 0
    cdef bint valued = values is not None
    arrays = np.zeros(starts.shape[0], np.int64), np.empty((total, 2), np.int32), np.empty(valued * total, np.float32)
    cdef int64_t[::1] cell_starts = arrays[0]
    cdef int32_t[:, ::1] cells = arrays[1]
    cdef float[::1] cell_values = arrays[2]
    with nogil:
        for s in range(starts.shape[0] - 1):
            for t in range(starts[s], starts[s + 1]):
                for use in range(indptr[t], indptr[t + 1]):
                    if row_of[ids[use]] >= 0:
                        continue
                    for k in range(offsets[ids[use]], offsets[ids[use] + 1]):
                        cells[size, 0], cells[size, 1] = k, (t - starts[s]) * width + labels[k]
                        if valued:
                            cell_values[size] = values[use]
                        size += 1
            cell_starts[s + 1] = size
    return arrays[0], arrays[1], arrays[2] if valued else None
