# How compiled code reads a segment (see segments.py). Segments come from a file that may be damaged, so every read goes
# through fetch(), which checks the bounds and loads the pages.

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ecrf.database.search._text_keys cimport PAGE_BITS


cdef extern from "_kernels/support.h" nogil:  # ecrf._core declares it too, but imports NumPy
    void prefetch(const void *)

cdef enum:
    AHEAD = 16  # keys by which prefetching leads

# A Python segment, as code without the GIL sees it.
cdef struct View:
    PyObject *segment
    const uint8_t *memory
    const uint8_t *loaded
    int64_t size
    int bits  # The directory has 2 ** bits buckets.
    int64_t texts  # how many it holds
    int64_t starts, directory, entries, records  # the byte offset of each part; a text index's entries are postings

cdef struct Range:
    int64_t first, end


cdef inline int fail(const View *view) except -1 with gil:
    """Raise the segment's error for damaged bytes."""
    raise (<object>view.segment).make_damage_error()


cdef inline int load(const View *view, int64_t page) except -1 with gil:
    (<object>view.segment).load(page)
    return 0


cdef inline const uint8_t *fetch(const View *view, int64_t offset, int64_t size) except NULL nogil:
    """Return a pointer to `size` bytes of the segment, after checking their bounds and loading their pages."""
    cdef int64_t page
    if size < 0 or offset + size > view.size:
        fail(view)
    for page in range(offset >> PAGE_BITS, (offset + size + (1 << PAGE_BITS) - 1) >> PAGE_BITS):
        if not view.loaded[page]:
            load(view, page)
    return view.memory + offset


cdef inline uint32_t read32(const uint8_t *b) noexcept nogil:
    """Read a little-endian number at any alignment."""
    return <uint32_t>b[0] | <uint32_t>b[1] << 8 | <uint32_t>b[2] << 16 | <uint32_t>b[3] << 24


cdef inline int read_range(const View *view, int64_t table, int64_t row, Range *bounds) except -1 nogil:
    """Read table[row] and table[row + 1] from the array of 32-bit offsets that starts at byte `table`."""
    cdef const uint8_t *pair = fetch(view, table + 4 * row, 8)
    bounds.first, bounds.end = read32(pair), read32(pair + 4)
    return 0


cdef inline int open_view(View *view, segment, int64_t bits_offset) except -1:
    """Point a view at a segment, and read its directory's `bits`. The caller sets the offsets of the parts."""
    cdef const uint8_t[::1] memory = segment.memory, loaded = segment.loaded
    view.segment, view.size = <PyObject *>segment, memory.shape[0]
    if view.size == 0:
        fail(view)
    view.memory, view.loaded = &memory[0], &loaded[0]
    view.bits = read32(fetch(view, bits_offset, 4))
    if not 1 <= view.bits <= 32:
        fail(view)
    return 0


cdef inline int find_buckets(const View *view, const uint64_t *keys, Py_ssize_t count, int entry_bytes,
                             Range *ranges) except -1 nogil:
    """Set ranges[k] to the bucket of keys[k], and prefetch its entries.

    The bucket of a key whose top bits are b is entries[directory[b]:directory[b + 1]].
    """
    cdef Py_ssize_t k
    cdef int shift = 64 - view.bits
    for k in range(-AHEAD, count):
        if k + AHEAD < count:
            prefetch(view.memory + view.directory + 4 * (keys[k + AHEAD] >> shift))
        if k >= 0:
            read_range(view, view.directory, keys[k] >> shift, ranges + k)
            prefetch(view.memory + view.entries + entry_bytes * ranges[k].first)
            prefetch(view.memory + view.entries + entry_bytes * ranges[k].end - 1)
    return 0
