"""Builds a segment of the text index, whose layout is in index.py. It needs no NumPy, which is slow to import.

Texts are held as records, end to end. Record r is data[starts[r]:starts[r + 1]]:

    id        8 bytes, little-endian
    symbols   a space, the text's symbols (see _text_keys.pxd), and a space
"""

from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy, memset

from ecrf.database.search._text_keys cimport (
    ID_BYTES, MAX_POSTINGS, MAX_SYMBOLS, NUMBER_BITS, SHORT_TEXT, hash_word, list_keys, max_keys, text_key,
    write_symbols,
)

cdef enum:
    HEADER_NUMBERS = 3
    SMALL_BUCKET = 48  # postings, which are sorted by insertion

MAX_TEXTS = 1 << NUMBER_BITS  # in a segment
MIN_RECORD_BYTES = ID_BYTES + 2  # bytes
MAX_RECORD_BYTES = ID_BYTES + 2 + MAX_SYMBOLS

cdef struct Text:
    uint64_t rank  # its size in the top 12 bits, and 52 bits of its hash below
    int64_t id
    const uint8_t *symbols


def to_records(list pairs):
    """Encode a list of (id, text) as records, and return (data, starts)."""
    cdef list encoded = [text[:MAX_SYMBOLS].encode("utf-8", "replace") for _, text in pairs]
    room = sum(map(len, encoded)) + MIN_RECORD_BYTES * len(pairs)
    buffers = memoryview(bytearray(room)), memoryview(bytearray(8 * (len(pairs) + 1))).cast("q")
    cdef uint8_t[::1] data = buffers[0]
    cdef int64_t[::1] starts = buffers[1]
    cdef Py_ssize_t r, byte, offset = 0
    cdef int64_t id
    cdef bytes utf8
    for r, utf8 in enumerate(encoded):
        id = pairs[r][0]
        for byte in range(ID_BYTES):
            data[offset + byte] = <uint64_t>id >> 8 * byte & 0xFF
        offset += ID_BYTES + write_symbols(utf8, len(utf8), MAX_SYMBOLS, &data[offset + ID_BYTES])
        starts[r + 1] = offset
    return buffers[0][:offset], buffers[1]


def build_segment(const uint8_t[::1] data, const int64_t[::1] starts):
    """Return the bytes of the segment that indexes some records, of which there must be at least one.

    The postings are sorted by counting: a first pass over the texts' keys sizes the buckets, and a second fills them.
    """
    cdef int bits = max(1, int(len(data)).bit_length() - 5)
    cdef Py_ssize_t b, r, count = starts.shape[0] - 1, buckets = <Py_ssize_t>1 << bits
    cdef uint32_t total = 0, largest = 0
    cdef bytearray ordered = bytearray(count * sizeof(Text)), tally = bytearray(4 * buckets)
    cdef bytearray key_room = bytearray(8 * max_keys(MAX_RECORD_BYTES))
    cdef Text *texts = <Text *>PyByteArray_AsString(ordered)
    cdef uint32_t *ends = <uint32_t *>PyByteArray_AsString(tally)  # of each bucket's postings so far
    cdef uint64_t *keys = <uint64_t *>PyByteArray_AsString(key_room)
    with nogil:
        sort_texts(&data[0], &starts[0], count, texts)
        place_postings(texts, count, bits, keys, ends, NULL)
        for b in range(buckets):
            largest = max(largest, ends[b])
            ends[b], total = total, total + ends[b]

    cdef Py_ssize_t size = HEADER_NUMBERS + count + 1 + buckets + 1  # in numbers
    cdef bytearray memory = PyByteArray_FromStringAndSize(NULL, 4 * (size + total) + data.shape[0])
    cdef bytearray spare = bytearray(4 * <Py_ssize_t>largest)
    cdef uint32_t *scratch = <uint32_t *>PyByteArray_AsString(spare)
    cdef uint32_t *numbers = <uint32_t *>PyByteArray_AsString(memory)
    cdef uint32_t *offsets = numbers + HEADER_NUMBERS
    cdef uint32_t *directory = offsets + count + 1
    cdef uint32_t *postings = numbers + size
    cdef uint8_t *records
    cdef uint32_t first = 0
    with nogil:
        place_postings(texts, count, bits, keys, ends, postings)
        directory[0] = offsets[0] = 0
        for b in range(buckets):
            sort_bucket(postings + first, ends[b] - first, scratch)
            directory[b + 1] = directory[b] + prune_bucket(postings + first, ends[b] - first, postings + directory[b])
            first = ends[b]
        numbers[0], numbers[1], numbers[2] = <uint32_t>count, bits, directory[buckets]
        size += directory[buckets]
        records = <uint8_t *>(numbers + size)
        for r in range(count):
            offsets[r + 1] = offsets[r] + ID_BYTES + get_size(texts + r)
            memcpy(records + offsets[r], texts[r].symbols - ID_BYTES, offsets[r + 1] - offsets[r])
        make_little_endian(numbers, size)
    del memory[4 * size + data.shape[0]:]
    return memory


cdef void sort_texts(const uint8_t *data, const int64_t *starts, Py_ssize_t count, Text *texts) noexcept nogil:
    """Order the records by size, hash and id. So shorter texts come first in postings, and equal ones are adjacent."""
    cdef Py_ssize_t r, size
    for r in range(count):
        size = starts[r + 1] - starts[r] - ID_BYTES
        texts[r].id, texts[r].symbols = hash_word(data + starts[r]), data + starts[r] + ID_BYTES
        texts[r].rank = <uint64_t>size << 52 | text_key(texts[r].symbols, size) >> 12
    qsort(texts, count, sizeof(Text), compare_texts)


cdef int compare_texts(const void *first, const void *second) noexcept nogil:
    cdef const Text *a = <const Text *>first
    cdef const Text *b = <const Text *>second
    if a.rank != b.rank:
        return 1 if a.rank > b.rank else -1
    if a.id != b.id:
        return 1 if a.id > b.id else -1
    return (a.symbols > b.symbols) - (a.symbols < b.symbols)


cdef inline uint32_t get_size(const Text *text) noexcept nogil:
    return <uint32_t>(text.rank >> 52)


cdef void place_postings(const Text *texts, Py_ssize_t count, int bits, uint64_t *keys, uint32_t *ends,
                         uint32_t *postings) noexcept nogil:
    """Advance the end of a key's bucket for each key of each text, and write the posting there unless that is NULL.

    A text that equals the one before it gets no postings, since a search reads on through equal texts.
    """
    cdef Py_ssize_t r, k, key_count
    cdef uint32_t size, text_bits
    cdef uint32_t *end
    for r in range(count):
        size = get_size(texts + r)
        if r and texts[r].rank == texts[r - 1].rank and not memcmp(texts[r].symbols, texts[r - 1].symbols, size):
            continue
        key_count = list_keys(texts[r].symbols, size, size <= SHORT_TEXT, keys)
        text_bits = <uint32_t>r << 4 | (size >> 3 if size < 128 else 15)
        for k in range(key_count):
            end = ends + (keys[k] >> (64 - bits))
            if postings:
                postings[end[0]] = <uint32_t>keys[k] << 24 | text_bits
            end[0] += 1


cdef inline void sort_bucket(uint32_t *postings, uint32_t count, uint32_t *scratch) noexcept nogil:
    """Sort a bucket's postings, which are in order already but for their top bytes."""
    cdef uint32_t places[256]
    cdef uint32_t i, j, posting, total = 0
    if count <= SMALL_BUCKET:
        for i in range(1, count):
            posting, j = postings[i], i
            while j and postings[j - 1] > posting:
                postings[j] = postings[j - 1]
                j -= 1
            postings[j] = posting
        return
    memset(places, 0, sizeof(places))
    memcpy(scratch, postings, count * sizeof(uint32_t))
    for i in range(count):
        places[scratch[i] >> 24] += 1
    for j in range(256):
        places[j], total = total, total + places[j]
    for i in range(count):
        postings[places[scratch[i] >> 24]] = scratch[i]
        places[scratch[i] >> 24] += 1


cdef inline uint32_t prune_bucket(const uint32_t *postings, uint32_t count, uint32_t *out) noexcept nogil:
    """Move sorted postings down to `out`, without repeats or more than MAX_POSTINGS of a key. Return how many are left.

    Each posting is written to out[kept], and is kept by advancing `kept`.
    """
    cdef uint32_t i, posting, is_new, kept = 0, list_size = 0, last = 0
    for i in range(count):
        posting = postings[i]
        out[kept] = posting
        is_new = (posting != last) | (i == 0)
        list_size = list_size * ((posting ^ last) >> 24 == 0) + is_new
        kept += is_new & (list_size <= MAX_POSTINGS)
        last = posting
    return kept


cdef void make_little_endian(uint32_t *numbers, Py_ssize_t count) noexcept nogil:
    cdef uint32_t one = 1, number
    cdef Py_ssize_t i
    for i in range(0 if (<uint8_t *>&one)[0] else count):
        number = numbers[i]
        numbers[i] = number << 24 | (number & 0xFF00) << 8 | number >> 8 & 0xFF00 | number >> 24
