"""Searches the segments of the text index and of the counts. docs/search-index.md gives their layout.

Segments come from a file, so each read of one goes through fetch(), which checks its bounds and loads its pages.
"""

import numpy as np

cimport cython
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ecrf._core cimport prefetch
from ecrf.database.search._text_keys cimport (ID_BYTES, MOST_POSTINGS, NUMBER_BITS, PAGE_BITS, SHORT_QUERY, hash_mix, hash_word,
                              list_keys, most_keys, write_symbols)

# These only steer a search.
cdef enum:
    BUDGET = 2200  # postings read in whole lists
    HEAD = 4  # postings read of each other list
    CHECKED = 36  # candidates scored
    COMMON = 3  # the rarity of such a list's key
    MOST_VOTES = 0x7000
    EQUAL_VOTES = 0x8000
    SLOTS = 1 << 16
    LEVELS = 1024
    CLASSES = 64
    AHEAD = 16
    SCRATCH_BYTES = 3 * SLOTS + (1 << NUMBER_BITS) // 8
cdef double SURPLUS = 0.1
cdef list spare_scratch = []  # A search leaves its scratch zeroed, and zeroing a new one costs as much as a query.

PAGE_BYTES = 1 << PAGE_BITS

cdef struct View:
    PyObject *segment
    const uint8_t *memory
    const uint8_t *loaded
    int64_t size
    int bits
    int64_t texts, starts, directory, entries, records  # a count, then where each part begins

cdef struct Span:
    int64_t first, end

cdef struct Candidate:
    uint32_t number
    uint16_t votes
    uint16_t view

cdef struct Hit:
    int64_t id
    double score


# Reading segments

cdef int fail(const View *view) except -1 with gil:
    raise (<object>view.segment).damage()


cdef int load(const View *view, int64_t page) except -1 with gil:
    (<object>view.segment).load(page)
    return 0


cdef inline const uint8_t *fetch(const View *view, int64_t at, int64_t size) except NULL nogil:
    cdef int64_t page
    if size < 0 or at + size > view.size:
        fail(view)
    for page in range(at >> PAGE_BITS, (at + size + (1 << PAGE_BITS) - 1) >> PAGE_BITS):
        if not view.loaded[page]:
            load(view, page)
    return view.memory + at


cdef inline uint32_t read32(const uint8_t *b) noexcept nogil:
    return <uint32_t>b[0] | <uint32_t>b[1] << 8 | <uint32_t>b[2] << 16 | <uint32_t>b[3] << 24


cdef inline int read_span(const View *view, int64_t table, int64_t row, Span *span) except -1 nogil:
    cdef const uint8_t *pair = fetch(view, table + 4 * row, 8)
    span.first, span.end = read32(pair), read32(pair + 4)
    return 0


cdef int open_view(View *view, segment, int64_t bits_at) except -1:
    cdef const uint8_t[::1] memory = segment.memory, loaded = segment.loaded
    view.segment, view.size = <PyObject *>segment, memory.shape[0]
    if view.size == 0:
        fail(view)
    view.memory, view.loaded = &memory[0], &loaded[0]
    view.bits = read32(fetch(view, bits_at, 4))
    if not 1 <= view.bits <= 32:
        fail(view)
    return 0


# Counts

def mix(const uint64_t[::1] keys):
    """Spread the keys evenly, one to one."""
    array = np.empty(keys.shape[0], np.uint64)
    cdef uint64_t[::1] hashes = array
    cdef Py_ssize_t k
    with nogil:
        for k in range(keys.shape[0]):
            hashes[k] = hash_mix(keys[k])
    return array


def look_up(list segments, const uint64_t[::1] hashes):
    """Sum each hash's counts over the segments."""
    array = np.zeros(hashes.shape[0], np.uint32)
    cdef uint32_t[::1] totals = array
    cdef View view
    cdef Span spans[256]
    cdef Py_ssize_t block, k, first, size
    cdef const uint8_t *entry
    cdef uint64_t total
    for segment in segments:
        open_view(&view, segment, 0)
        view.directory, view.entries = 4, 8 + (<int64_t>4 << view.bits)
        with nogil:
            for block in range((hashes.shape[0] + 255) // 256):
                first = 256 * block
                size = min(256, hashes.shape[0] - first)
                find_buckets(&view, &hashes[first], size, 12, spans)
                for k in range(size):
                    entry = fetch(&view, view.entries + 12 * spans[k].first, 12 * (spans[k].end - spans[k].first))
                    total = totals[first + k]
                    for _ in range(spans[k].end - spans[k].first):
                        total += read32(entry + 8) * (hash_word(entry) == hashes[first + k])
                        entry += 12
                    totals[first + k] = min(total, <uint64_t>0xFFFFFFFFU)
    return array


cdef int find_buckets(const View *view, const uint64_t *keys, Py_ssize_t count, int entry_bytes,
                      Span *spans) except -1 nogil:
    """Set spans[k] to the entries that share the top bits of keys[k], and start to bring them into the cache."""
    cdef Py_ssize_t k
    cdef int shift = 64 - view.bits
    for k in range(-AHEAD, count):
        if k + AHEAD < count:
            prefetch(view.memory + view.directory + 4 * (keys[k + AHEAD] >> shift))
        if k >= 0:
            read_span(view, view.directory, keys[k] >> shift, spans + k)
            prefetch(view.memory + view.entries + entry_bytes * spans[k].first)
            prefetch(view.memory + view.entries + entry_bytes * spans[k].end - 1)
    return 0


# Searching texts

@cython.final
cdef class Search:
    """The working memory of one batch of queries."""

    cdef View *views
    cdef Py_ssize_t view_count, texts, limit, budget
    cdef uint8_t *symbols  # the query
    cdef Py_ssize_t size
    cdef uint64_t *keys
    cdef Span *spans  # [segments][keys]: each key's postings
    cdef uint32_t *totals  # [keys]: their number in all segments
    cdef uint8_t *rarities  # [keys]
    cdef uint16_t weights[16]  # by a text's size / 8: a shared key is a larger part of a shorter text
    cdef bytearray scratch  # holds the next three
    cdef uint16_t *votes  # [SLOTS], by a text's number modulo SLOTS: a clash only makes a needless candidate
    cdef uint8_t *seen  # a bit for each text of the current segment
    cdef uint8_t *trigrams  # [SLOTS], set for the hashes of the query's trigrams
    cdef Candidate *candidates
    cdef Py_ssize_t candidate_count
    cdef Hit *hits  # [limit], best first
    cdef Py_ssize_t hit_count
    cdef list memory

    def __init__(self, list segments, Py_ssize_t longest, limit):
        cdef View *view
        cdef Py_ssize_t v, room
        self.memory, self.view_count = [segments], len(segments)
        self.views = <View *>self.allocate(self.view_count * sizeof(View))
        for v in range(self.view_count):
            view = self.views + v
            open_view(view, segments[v], 4)
            view.texts, view.starts = read32(fetch(view, 0, 4)), 12
            view.directory = view.starts + 4 * (view.texts + 1)
            view.entries = view.directory + (<int64_t>4 << view.bits) + 4
            view.records = view.entries + 4 * <int64_t>read32(fetch(view, 8, 4))
            if not 0 < view.texts <= 1 << NUMBER_BITS or view.records > view.size or v > 0xFFFF:
                fail(view)
            self.texts += view.texts
        self.limit = min(limit, self.texts)
        self.budget = BUDGET + 64 * self.limit
        room = 1 + self.budget + HEAD * self.view_count * most_keys(longest)
        for v in range(16):
            self.weights[v] = 120 // (v + 2)
        self.symbols = <uint8_t *>self.allocate(longest)
        self.keys = <uint64_t *>self.allocate(most_keys(longest) * sizeof(uint64_t))
        self.spans = <Span *>self.allocate(self.view_count * most_keys(longest) * sizeof(Span))
        self.totals = <uint32_t *>self.allocate(most_keys(longest) * sizeof(uint32_t))
        self.rarities = <uint8_t *>self.allocate(most_keys(longest))
        self.scratch = spare_scratch.pop() if spare_scratch else bytearray(SCRATCH_BYTES)
        cdef uint8_t *scratch = <uint8_t *>PyByteArray_AsString(self.scratch)
        self.votes, self.trigrams, self.seen = <uint16_t *>&scratch[0], &scratch[2 * SLOTS], &scratch[3 * SLOTS]
        self.candidates = <Candidate *>self.allocate(room * sizeof(Candidate))

    cdef void *allocate(self, Py_ssize_t size) except NULL:
        block = PyByteArray_FromStringAndSize(NULL, size + 1)  # not zeroed, and far cheaper to make than an array
        self.memory.append(block)
        return PyByteArray_AsString(block)

    cdef int run(self, const uint8_t *utf8, Py_ssize_t size, Hit *hits) except -1 nogil:
        cdef Py_ssize_t v, key_count, wanted = CHECKED + 2 * self.limit
        self.size = write_symbols(utf8, size, size, self.symbols)
        self.hits, self.hit_count, self.candidate_count = hits, 0, 0
        key_count = list_keys(self.symbols, self.size, self.size <= SHORT_QUERY, self.keys)
        memset(self.totals, 0, key_count * sizeof(uint32_t))
        for v in range(self.view_count):
            find_buckets(self.views + v, self.keys, key_count, 4, self.spans + v * key_count)
        for v in range(self.view_count):
            self.find_postings(self.views + v, key_count, self.spans + v * key_count)
        self.choose_rare(key_count)
        for v in range(self.view_count):
            self.vote(v, key_count)
        self.mark_trigrams(1)
        # One id's many texts can fill a round, so go on until there are enough ids.
        while self.check_best(wanted) and self.hit_count < self.limit:
            wanted *= 4
        self.mark_trigrams(0)
        return 0

    cdef int find_postings(self, const View *view, Py_ssize_t key_count, Span *spans) except -1 nogil:
        """Narrow each key's bucket to the postings that bear its low byte, and count them."""
        cdef Py_ssize_t k, first, end
        cdef const uint8_t *bucket
        cdef uint8_t mark
        for k in range(key_count):
            first, end, mark = 0, spans[k].end - spans[k].first, self.keys[k] & 0xFF
            bucket = fetch(view, view.entries + 4 * spans[k].first, 4 * end)
            while first < end and bucket[4 * first + 3] < mark:
                first += 1
            if first < end and bucket[4 * first + 3] > mark:
                end = first
            while first < end and bucket[4 * end - 1] > mark:
                end -= 1
            end = min(end, first + MOST_POSTINGS)
            spans[k] = Span(spans[k].first + first, spans[k].first + end)
            self.totals[k] += end - first
        return 0

    cdef void choose_rare(self, Py_ssize_t key_count) noexcept nogil:
        """Spend the budget on the rarest keys, taken in classes of half an octave."""
        cdef int64_t allowed[CLASSES]
        cdef int64_t left = self.budget
        cdef Py_ssize_t k, rank
        memset(allowed, 0, sizeof(allowed))
        for k in range(key_count):
            allowed[log_scale(self.totals[k], 1)] += self.totals[k]
        for rank in range(CLASSES):
            allowed[rank] = min(allowed[rank], left)
            left -= allowed[rank]
        for k in range(key_count):
            rank = log_scale(self.totals[k], 1)
            allowed[rank] -= self.totals[k]
            self.rarities[k] = max(COMMON + 1, 28 - rank) if allowed[rank] >= 0 else COMMON

    cdef int vote(self, Py_ssize_t v, Py_ssize_t key_count) except -1 nogil:
        """List as candidates the texts of one segment that share a key with the query. Of a common key's postings,
        only the head is read: it holds the short texts, which may have no rarer key."""
        cdef const View *view = self.views + v
        cdef const Span *spans = self.spans + v * key_count
        cdef Py_ssize_t k, at, size = 0, count = self.candidate_count
        cdef Candidate *candidates = self.candidates
        cdef uint16_t *votes = self.votes
        cdef uint8_t *seen = self.seen
        cdef const uint8_t *postings = NULL
        cdef uint32_t posting, number
        cdef int rarity
        for k in range(key_count - 1, -1, -1):
            size, rarity = spans[k].end - spans[k].first, self.rarities[k]
            if rarity == COMMON:
                size = min(size, HEAD)
            postings = view.memory + view.entries + 4 * spans[k].first  # find_postings() has fetched them
            for at in range(size):
                posting = read32(postings + 4 * at)
                number = posting_number(posting)
                votes[number % SLOTS] = min(votes[number % SLOTS] + rarity * self.weights[posting & 15], MOST_VOTES)
                candidates[count].number = number
                count += ~seen[number >> 3] >> (number & 7) & 1
                seen[number >> 3] |= 1 << (number & 7)
        # The last key was the whole text's. A long list would be that of another key that clashes with it.
        if spans[0].end - spans[0].first <= HEAD:
            for at in range(size):
                votes[posting_number(read32(postings + 4 * at)) % SLOTS] |= EQUAL_VOTES
        for at in range(self.candidate_count, count):
            candidates[at].votes, candidates[at].view = log_scale(votes[candidates[at].number % SLOTS], 6), v
        for at in range(self.candidate_count, count):
            votes[candidates[at].number % SLOTS] = seen[candidates[at].number >> 3] = 0
        self.candidate_count = count
        return 0

    cdef int check_best(self, Py_ssize_t wanted) except -1 nogil:
        """Score the `wanted` candidates with the most votes, and take them off the list. Return whether any is left."""
        cdef uint32_t tally[LEVELS]
        cdef Candidate *candidates = self.candidates
        cdef Candidate candidate
        cdef Py_ssize_t at, level = LEVELS - 1, ties = wanted, end = self.candidate_count
        cdef const View *view
        memset(tally, 0, sizeof(tally))
        for at in range(end):
            tally[candidates[at].votes] += 1
        while level and tally[level] < ties:
            ties, level = ties - tally[level], level - 1
        for at in range(self.candidate_count - 1, -1, -1):
            candidate = candidates[at]
            if candidate.votes >= level and (candidate.votes > level or ties):
                ties, end = ties - (candidate.votes == level), end - 1
                candidates[at], candidates[end] = candidates[end], candidate
                view = self.views + candidate.view
                prefetch(view.memory + view.starts + 4 * candidate.number)
        for at in range(end, self.candidate_count):
            self.prefetch_record(self.views + candidates[at].view, candidates[at].number)
        for at in range(end, self.candidate_count):
            self.check(self.views + candidates[at].view, candidates[at].number)
        self.candidate_count = end
        return end > 0

    cdef int prefetch_record(self, const View *view, int64_t number) except -1 nogil:
        cdef Span span
        read_span(view, view.starts, number, &span)
        prefetch(view.memory + view.records + span.first)
        prefetch(view.memory + view.records + span.end)
        return 0

    cdef int check(self, const View *view, int64_t number) except -1 nogil:
        """Score a text, and offer the id of each record that has it."""
        cdef Span span
        read_span(view, view.starts, number, &span)
        cdef int64_t size = span.end - span.first - ID_BYTES
        if size < 3:
            fail(view)
        cdef const uint8_t *record = fetch(view, view.records + span.first, ID_BYTES + size)
        cdef const uint8_t *symbols = record + ID_BYTES
        cdef double score = self.score(symbols, size)
        while self.offer(Hit(hash_word(record), score)) and number + 1 < view.texts:
            number += 1
            read_span(view, view.starts, number, &span)
            record = fetch(view, view.records + span.first, span.end - span.first)
            if span.end - span.first != ID_BYTES + size or memcmp(record + ID_BYTES, symbols, size):
                break
        return 0

    cdef void mark_trigrams(self, uint8_t mark) noexcept nogil:
        cdef uint32_t window = 0
        cdef Py_ssize_t at
        for at in range(self.size):
            window = window << 8 | self.symbols[at]
            if at >= 2:
                self.trigrams[trigram_slot(window)] = mark

    cdef double score(self, const uint8_t *symbols, Py_ssize_t size) noexcept nogil:
        """Tversky's index: found / (the text's trigrams + SURPLUS * the query's other trigrams)."""
        cdef uint32_t window = symbols[0] << 8 | symbols[1]
        cdef Py_ssize_t at, found = 0
        for at in range(2, size):
            window = window << 8 | symbols[at]
            found += self.trigrams[trigram_slot(window)]
        found = min(found, self.size - 2)
        return found / (size - 2 + SURPLUS * (self.size - 2 - found))

    cdef bint offer(self, Hit hit) noexcept nogil:
        """Put a hit in its place, unless its id has a better one. Return whether it ranks within the limit."""
        cdef Hit *hits = self.hits
        cdef Py_ssize_t at = 0
        if hit.score == 0 or self.hit_count == self.limit and precedes(hits[self.limit - 1], hit):
            return False
        while at < self.hit_count and hits[at].id != hit.id:
            at += 1
        if at == self.hit_count:
            self.hit_count = min(self.hit_count + 1, self.limit)
            at = self.hit_count - 1
        elif hits[at].score >= hit.score:
            return True
        while at and precedes(hit, hits[at - 1]):
            hits[at], at = hits[at - 1], at - 1
        hits[at] = hit
        return True


cdef inline uint32_t posting_number(uint32_t posting) noexcept nogil:
    return posting >> 4 & ((1 << NUMBER_BITS) - 1)


cdef inline Py_ssize_t log_scale(uint32_t value, int fraction_bits) noexcept nogil:
    """About 2 ** fraction_bits * log2(value + 1): the exponent of a float, and the top of its fraction."""
    cdef float real = value + 1
    cdef uint32_t bits
    memcpy(&bits, &real, 4)
    return (bits >> (23 - fraction_bits)) - (127 << fraction_bits)


cdef inline uint32_t trigram_slot(uint32_t window) noexcept nogil:
    return <uint32_t>(window * 0x3779B100U) >> 16


cdef inline bint precedes(Hit a, Hit b) noexcept nogil:
    return a.score > b.score or a.score == b.score and a.id < b.id


def search(list segments, texts, limit):
    """For each text, up to `limit` (id, score), best first."""
    cdef list encoded = [text.encode("utf-8", "replace") for text in texts]
    if not segments or not encoded or limit < 1:
        return [[] for _ in encoded]
    cdef Search state = Search(segments, max(map(len, encoded)) + 2, limit)
    cdef Py_ssize_t q, k, count = len(encoded)
    cdef bytes joined = b"".join(encoded)
    cdef const uint8_t *utf8 = joined
    cdef Hit *hits = <Hit *>state.allocate(count * state.limit * sizeof(Hit))
    cdef int64_t *starts = <int64_t *>state.allocate((count + 1) * sizeof(int64_t))  # of each query in utf8
    cdef int64_t *ends = <int64_t *>state.allocate((count + 1) * sizeof(int64_t))  # of its hits
    starts[0] = ends[0] = 0
    for q in range(count):
        starts[q + 1] = starts[q] + len(encoded[q])
    with nogil:
        for q in range(count):
            state.run(utf8 + starts[q], starts[q + 1] - starts[q], hits + ends[q])
            ends[q + 1] = ends[q] + state.hit_count
    spare_scratch.append(state.scratch)
    return [[(hits[k].id, hits[k].score) for k in range(ends[q], ends[q + 1])] for q in range(count)]
