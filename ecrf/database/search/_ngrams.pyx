"""The loops that search segments of the text index, whose layout is in index.py.

A search has four steps:

1. List the query's keys (see _text_keys.pxd), and find each key's postings in every segment.
2. Choose the rarest keys whose postings fit in a fixed budget.
3. Read those postings, and the first few of every other key. Each is a vote for its text, which weighs more for a
   rarer key and a shorter text.
4. Score the texts with the most votes by their trigram overlap with the query.

A query may have a sieve, which drops the hits that score too low for their signatures (see keys.py). Most texts then
need not be scored to their ends.

The work for a query is thus bounded, and the search is approximate: it can miss a text that shares only common keys
with the query.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ecrf.database.search._paging cimport (
    Range, View, fail, fetch, find_buckets, open_view, prefetch, read32, read_range,
)
from ecrf.database.search._text_keys cimport (
    ID_BYTES, MAX_POSTINGS, NUMBER_BITS, PAGE_BITS, SHORT_QUERY, hash_word, list_keys, max_keys,
    write_symbols,
)

# Tuning constants of the search. They are not part of the stored format.
cdef enum:
    BUDGET = 2200  # postings read for the rare keys, whose lists are read whole
    HEAD = 4  # postings read for each common key
    SCORED = 36  # candidates scored, with two more for each hit wanted
    # With sieves only close texts are wanted. They stand out sooner, and the more so in a small index.
    MIN_SIFTED_BUDGET = 150
    MAX_SIFTED_BUDGET = 1400
    TEXTS_PER_POSTING = 128  # by which that budget grows
    TEXTS_PER_SCORED = 512  # by which the number of candidates grows to SCORED
    COMMON = 3  # the rarity of a common key; a rare key has more
    MAX_VOTES = 0x7000
    EQUAL_VOTES = 0x8000  # a bit above all other votes, for a text that equals the query
    SLOTS = 1 << 16  # of the tables of votes and trigrams
    LEVELS = 1024  # of a candidate's votes, on a log scale
    CLASSES = 64  # of a key's frequency, on a log scale
    SCRATCH_BYTES = 3 * SLOTS + (1 << NUMBER_BITS) // 8

# An id's low bits are its signature, which is two hashes. Both this and the id of a removed text are stored.
cdef enum:
    HASH_BITS = 11
    DISTANCES = 5  # between two signatures
    STRUCK = -1
cdef double SURPLUS = 0.1  # the cost of a query trigram that the text lacks; the reverse costs 1
cdef list spare_scratch = []  # A search leaves its scratch zeroed, and zeroing a new one costs as much as a query.

PAGE_BYTES = 1 << PAGE_BITS
SIGNATURE_BITS = 2 * HASH_BITS
STRUCK_ID = STRUCK

cdef struct Candidate:
    uint32_t number  # of the text, within its segment
    uint16_t votes
    uint16_t view  # the segment's position

cdef struct Hit:
    int64_t id
    double score

cdef struct Sieve:
    int64_t signature
    double min_scores[DISTANCES]

cdef struct Text:
    int64_t id
    const uint8_t *symbols
    int64_t size


@cython.final
cdef class Search:
    """The working memory of one batch of queries."""

    cdef View *views
    cdef Py_ssize_t view_count, texts, limit, budget, scored
    cdef uint8_t *symbols  # the query, of `size` symbols
    cdef Py_ssize_t size
    cdef uint64_t *keys  # the query's
    cdef Range *ranges  # [segments][keys]: each key's postings
    cdef uint32_t *totals  # [keys]: the number of postings in all segments
    cdef uint8_t *rarities  # [keys]: the weight of each key's votes
    cdef uint16_t weights[16]  # by a text's size / 8: a shared key is a larger part of a shorter text
    cdef bytearray scratch  # holds the next three
    cdef uint16_t *votes  # [SLOTS], by a text's number modulo SLOTS: a collision only adds a needless candidate
    cdef uint8_t *seen  # a bit for each text of the current segment
    cdef uint8_t *trigrams  # [SLOTS], set for the hashes of the query's trigrams
    cdef Candidate *candidates
    cdef Py_ssize_t candidate_count
    cdef Hit *hits  # [limit], best first
    cdef Py_ssize_t hit_count
    cdef const Sieve *sieve  # the query's, or NULL
    cdef list memory  # keeps the segments and the allocated blocks alive

    def __init__(self, list segments, Py_ssize_t longest, limit, bint sifts):
        # Open the segments, and allocate for queries of up to `longest` symbols. A segment is, in bytes:
        #     texts, bits, postings (4 each) | starts (4 * (texts + 1)) | directory (4 * (2 ** bits + 1))
        #     | postings (4 each) | records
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
        self.budget, self.scored = BUDGET + 64 * self.limit, SCORED
        if sifts:
            self.budget = min(MAX_SIFTED_BUDGET, MIN_SIFTED_BUDGET + self.texts // TEXTS_PER_POSTING)
            self.scored = min(SCORED, self.texts // TEXTS_PER_SCORED)
        room = 1 + self.budget + HEAD * self.view_count * max_keys(longest)
        for v in range(16):
            self.weights[v] = 120 // (v + 2)
        self.symbols = <uint8_t *>self.allocate(longest)
        self.keys = <uint64_t *>self.allocate(max_keys(longest) * sizeof(uint64_t))
        self.ranges = <Range *>self.allocate(self.view_count * max_keys(longest) * sizeof(Range))
        self.totals = <uint32_t *>self.allocate(max_keys(longest) * sizeof(uint32_t))
        self.rarities = <uint8_t *>self.allocate(max_keys(longest))
        self.scratch = spare_scratch.pop() if spare_scratch else bytearray(SCRATCH_BYTES)
        cdef uint8_t *scratch = <uint8_t *>PyByteArray_AsString(self.scratch)
        self.votes, self.trigrams, self.seen = <uint16_t *>&scratch[0], &scratch[2 * SLOTS], &scratch[3 * SLOTS]
        self.candidates = <Candidate *>self.allocate(room * sizeof(Candidate))

    cdef void *allocate(self, Py_ssize_t size) except NULL:
        block = PyByteArray_FromStringAndSize(NULL, size + 1)  # not zeroed, and far cheaper to make than an array
        self.memory.append(block)
        return PyByteArray_AsString(block)

    cdef int run(self, const uint8_t *utf8, Py_ssize_t size, const Sieve *sieve, Hit *hits) except -1 nogil:
        """Search for one query, and leave `self.hit_count` hits in `hits`."""
        cdef Py_ssize_t v, key_count
        self.size = write_symbols(utf8, size, size, self.symbols)
        self.sieve, self.hits, self.hit_count, self.candidate_count = sieve, hits, 0, 0
        key_count = list_keys(self.symbols, self.size, self.size <= SHORT_QUERY, self.keys)
        memset(self.totals, 0, key_count * sizeof(uint32_t))
        for v in range(self.view_count):
            find_buckets(self.views + v, self.keys, key_count, 4, self.ranges + v * key_count)
        for v in range(self.view_count):
            self.find_postings(self.views + v, key_count, self.ranges + v * key_count)
        self.choose_rare_keys(key_count)
        for v in range(self.view_count):
            self.vote(v, key_count)
        self.mark_trigrams(1)
        self.score_candidates()
        self.mark_trigrams(0)
        return 0

    cdef int score_candidates(self) except -1 nogil:
        """Score the candidates that have the most votes, and keep the best hits, less those that the sieve drops."""
        cdef Py_ssize_t i, kept = 0, wanted = self.scored + 2 * self.limit, end = self.candidate_count
        cdef double floor = 0
        self.choose_best(wanted)
        if self.sieve and self.has_enough_ids(end):
            floor = self.find_floor(end)
        while floor <= 1:
            for i in range(self.candidate_count, end):
                self.score_text(self.views + self.candidates[i].view, self.candidates[i].number, floor)
            if floor or self.hit_count == self.limit or not self.candidate_count:
                break
            # The best texts may all belong to a few ids, so score more until there are enough ids.
            wanted, end = 4 * wanted, self.candidate_count
            self.choose_best(wanted)
        if self.sieve:
            for i in range(self.hit_count):
                self.hits[kept] = self.hits[i]
                kept += self.hits[i].score >= get_min_score(self.sieve, self.hits[i].id)
            self.hit_count = kept
        return 0

    cdef int find_postings(self, const View *view, Py_ssize_t key_count, Range *ranges) except -1 nogil:
        """Narrow each key's bucket to the key's own postings, and add their number to `totals`.

        A bucket is sorted by the top byte of its postings (byte 3, as they are little-endian), which is the low byte of
        their key.
        """
        cdef Py_ssize_t k, first, end
        cdef const uint8_t *bucket
        cdef uint8_t mark
        for k in range(key_count):
            first, end, mark = 0, ranges[k].end - ranges[k].first, self.keys[k] & 0xFF
            bucket = fetch(view, view.entries + 4 * ranges[k].first, 4 * end)
            while first < end and bucket[4 * first + 3] < mark:
                first += 1
            if first < end and bucket[4 * first + 3] > mark:
                end = first
            while first < end and bucket[4 * end - 1] > mark:
                end -= 1
            end = min(end, first + MAX_POSTINGS)
            ranges[k] = Range(ranges[k].first + first, ranges[k].first + end)
            self.totals[k] += end - first
        return 0

    cdef void choose_rare_keys(self, Py_ssize_t key_count) noexcept nogil:
        """Spend the budget of postings on the rarest keys, and set `rarities`.

        Instead of being sorted, keys are put in classes by rank = 2 log2(postings + 1), and the budget goes to the
        lowest ranks first. A key that fits has the rarity 28 - rank, like an inverse document frequency. The rest are
        COMMON.
        """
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
        """Add the texts of segment v that share a key with the query to the candidates, with their votes.

            votes[text] = sum, over its postings that are read, of rarities[key] * weights[text's size / 8]

        Only the head of a common key's list is read. It holds the shortest texts, which may have no rarer key. From the
        top, a posting has 8 bits of its key, 20 of the text's number, and 4 of the text's size / 8.
        """
        cdef const View *view = self.views + v
        cdef const Range *ranges = self.ranges + v * key_count
        cdef Py_ssize_t k, i, size = 0, count = self.candidate_count
        cdef Candidate *candidates = self.candidates
        cdef uint16_t *votes = self.votes
        cdef uint8_t *seen = self.seen
        cdef const uint8_t *postings = NULL
        cdef uint32_t posting, number
        cdef int rarity
        for k in range(key_count - 1, -1, -1):
            size, rarity = ranges[k].end - ranges[k].first, self.rarities[k]
            if rarity == COMMON:
                size = min(size, HEAD)
            postings = view.memory + view.entries + 4 * ranges[k].first  # find_postings() has fetched them
            for i in range(size):
                posting = read32(postings + 4 * i)
                number = posting_number(posting)
                votes[number % SLOTS] = min(votes[number % SLOTS] + rarity * self.weights[posting & 15], MAX_VOTES)
                candidates[count].number = number
                count += ~seen[number >> 3] >> (number & 7) & 1
                seen[number >> 3] |= 1 << (number & 7)
        # The loop ended on keys[0], the whole query's. If that list is long, it belongs to a colliding key.
        if ranges[0].end - ranges[0].first <= HEAD:
            for i in range(size):
                votes[posting_number(read32(postings + 4 * i)) % SLOTS] |= EQUAL_VOTES
        for i in range(self.candidate_count, count):
            candidates[i].votes, candidates[i].view = log_scale(votes[candidates[i].number % SLOTS], 6), v
        for i in range(self.candidate_count, count):
            votes[candidates[i].number % SLOTS] = seen[candidates[i].number >> 3] = 0
        self.candidate_count = count
        return 0

    cdef int choose_best(self, Py_ssize_t wanted) except -1 nogil:
        """Move the `wanted` candidates with the most votes past the end of the list, and prefetch their records.

        A histogram of the votes gives the lowest level that is taken, and how many ties at that level.
        """
        cdef uint32_t tally[LEVELS]
        cdef Candidate *candidates = self.candidates
        cdef Candidate candidate
        cdef Py_ssize_t i, level = LEVELS - 1, ties = wanted, end = self.candidate_count
        cdef const View *view
        memset(tally, 0, sizeof(tally))
        for i in range(end):
            tally[candidates[i].votes] += 1
        while level and tally[level] < ties:
            ties, level = ties - tally[level], level - 1
        for i in range(self.candidate_count - 1, -1, -1):
            candidate = candidates[i]
            if candidate.votes >= level and (candidate.votes > level or ties):
                ties, end = ties - (candidate.votes == level), end - 1
                candidates[i], candidates[end] = candidates[end], candidate
                view = self.views + candidate.view
                prefetch(view.memory + view.starts + 4 * candidate.number)
        for i in range(end, self.candidate_count):
            self.prefetch_record(self.views + candidates[i].view, candidates[i].number)
        self.candidate_count = end
        return 0

    cdef int prefetch_record(self, const View *view, int64_t number) except -1 nogil:
        cdef Range bounds
        read_range(view, view.starts, number, &bounds)
        prefetch(view.memory + view.records + bounds.first)
        prefetch(view.memory + view.records + bounds.end)
        return 0

    cdef int has_enough_ids(self, Py_ssize_t end) except -1 nogil:
        """Return whether the chosen candidates, which lie before `end`, have `limit` ids. `hits` serves as scratch."""
        cdef Py_ssize_t i, k, count = 0
        cdef Text text
        for i in range(self.candidate_count, end):
            read_text(self.views + self.candidates[i].view, self.candidates[i].number, &text)
            self.hits[count].id, k = text.id, 0
            while self.hits[k].id != text.id:
                k += 1
            count += k == count and text.id != STRUCK
            if count == self.limit:
                return True
        return False

    cdef double find_floor(self, Py_ssize_t end) except -1 nogil:
        """Return the lowest score with which a chosen candidate may pass the sieve, or 2 if none does.

        A text that scores less can neither pass, nor keep one that does from ranking within the limit.
        """
        cdef Py_ssize_t i
        cdef const View *view
        cdef Text text
        cdef double needed, score, floor = 2
        for i in range(self.candidate_count, end):
            view = self.views + self.candidates[i].view
            read_text(view, self.candidates[i].number, &text)
            needed = get_min_score(self.sieve, text.id)
            if read_copy(view, self.candidates[i].number + 1, &text):
                needed = 0  # The copies have other signatures.
            score = self.similarity(&text, needed)
            if score and needed <= score < floor:
                floor = score
        return floor

    cdef int score_text(self, const View *view, int64_t number, double floor) except -1 nogil:
        """Score a text, and offer its id and those of its copies as hits, unless it scores below `floor`."""
        cdef Text text
        read_text(view, number, &text)
        cdef double score = self.similarity(&text, floor)
        while score >= floor and self.offer(Hit(text.id, score)) and read_copy(view, number + 1, &text):
            number += 1
        return 0

    cdef void mark_trigrams(self, uint8_t mark) noexcept nogil:
        """Set the slots of the query's trigrams to `mark`: 1 before scoring, and 0 afterwards."""
        cdef uint32_t window = 0
        cdef Py_ssize_t i
        for i in range(self.size):
            window = window << 8 | self.symbols[i]
            if i >= 2:
                self.trigrams[trigram_slot(window)] = mark

    cdef double similarity(self, const Text *text, double floor) noexcept nogil:
        """Return Tversky's index: shared / (the text's trigrams + SURPLUS * the query's other trigrams).

        It may return 0 for a score below `floor`, since it stops once the text has too many trigrams of its own.
        """
        cdef const uint8_t *symbols = text.symbols
        cdef uint32_t window = symbols[0] << 8 | symbols[1]
        cdef Py_ssize_t i = 2, stop, shared = 0, size = text.size
        cdef Py_ssize_t needed = <Py_ssize_t>(floor * (size - 2 + SURPLUS * (self.size - 2)) / (1 + floor * SURPLUS))
        if needed > self.size - 2:
            return 0
        while i < size:
            if shared + size - i < needed:
                return 0
            stop = min(size, shared + size - needed + 8)  # a little past the first place at which it could fail
            while i < stop:
                window = window << 8 | symbols[i]
                shared += self.trigrams[trigram_slot(window)]
                i += 1
        shared = min(shared, self.size - 2)
        return shared / (size - 2 + SURPLUS * (self.size - 2 - shared))

    cdef bint offer(self, Hit hit) noexcept nogil:
        """Insert a hit in order, unless its id has a better one. Return whether it ranks within the limit."""
        cdef Hit *hits = self.hits
        cdef Py_ssize_t i = 0
        if hit.score == 0 or self.hit_count == self.limit and precedes(hits[self.limit - 1], hit):
            return False
        if hit.id == STRUCK:
            return True
        while i < self.hit_count and hits[i].id != hit.id:
            i += 1
        if i == self.hit_count:
            self.hit_count = min(self.hit_count + 1, self.limit)
            i = self.hit_count - 1
        elif hits[i].score >= hit.score:
            return True
        while i and precedes(hit, hits[i - 1]):
            hits[i], i = hits[i - 1], i - 1
        hits[i] = hit
        return True


cdef inline int read_text(const View *view, int64_t number, Text *text) except -1 nogil:
    """Read a record, which is an 8-byte id and the text's symbols."""
    cdef Range bounds
    read_range(view, view.starts, number, &bounds)
    text.size = bounds.end - bounds.first - ID_BYTES
    if text.size < 3:
        fail(view)
    cdef const uint8_t *record = fetch(view, view.records + bounds.first, ID_BYTES + text.size)
    text.id, text.symbols = hash_word(record), record + ID_BYTES
    return 0


cdef inline int read_copy(const View *view, int64_t number, Text *text) except -1 nogil:
    """Return whether a record has the same symbols as `text`, and if so give that the record's id.

    Equal texts follow each other in order of id, and only the first has postings.
    """
    cdef Text other
    if number >= view.texts:
        return False
    read_text(view, number, &other)
    if other.size != text.size or other.symbols[1] != text.symbols[1] or memcmp(other.symbols, text.symbols, text.size):
        return False
    text.id = other.id
    return True


cdef inline double get_min_score(const Sieve *sieve, int64_t id) noexcept nogil:
    """Return the score that an id needs. A hash adds 1 to the distance if a side lacks it, and 2 if it differs."""
    cdef int64_t k, ours, theirs, distance = 0
    for k in range(2):
        ours = <uint64_t>sieve.signature >> k * HASH_BITS & (1 << HASH_BITS) - 1
        theirs = <uint64_t>id >> k * HASH_BITS & (1 << HASH_BITS) - 1
        distance += 2 * (ours != theirs) if ours and theirs else 1
    return sieve.min_scores[distance]


cdef inline uint32_t posting_number(uint32_t posting) noexcept nogil:
    return posting >> 4 & ((1 << NUMBER_BITS) - 1)


cdef inline Py_ssize_t log_scale(uint32_t value, int fraction_bits) noexcept nogil:
    """Return about 2 ** fraction_bits * log2(value + 1), from the exponent and leading fraction bits of a float."""
    cdef float real = value + 1
    cdef uint32_t bits
    memcpy(&bits, &real, 4)
    return (bits >> (23 - fraction_bits)) - (127 << fraction_bits)


cdef inline uint32_t trigram_slot(uint32_t window) noexcept nogil:
    """Hash the low three bytes of `window` to 16 bits. The multiplier's zero low byte discards the fourth."""
    return <uint32_t>(window * 0x3779B100U) >> 16


cdef inline bint precedes(Hit a, Hit b) noexcept nogil:
    return a.score > b.score or a.score == b.score and a.id < b.id


def search(list segments, texts, limit, list sieves=None):
    """Return, for each text, up to `limit` pairs of (id, score), best first and then by id.

    `sieves` gives each text a signature, and for each distance from that the score without which a pair is dropped.
    """
    cdef list encoded = [text.encode("utf-8", "replace") for text in texts]
    if not segments or not encoded or limit < 1:
        return [[] for _ in encoded]
    cdef Search state = Search(segments, max(map(len, encoded)) + 2, limit, sieves is not None)
    cdef Py_ssize_t q, k, count = len(encoded)
    cdef bytes joined = b"".join(encoded)
    cdef const uint8_t *utf8 = joined
    cdef Hit *hits = <Hit *>state.allocate(count * state.limit * sizeof(Hit))
    cdef int64_t *starts = <int64_t *>state.allocate((count + 1) * sizeof(int64_t))  # of each query in utf8
    cdef int64_t *ends = <int64_t *>state.allocate((count + 1) * sizeof(int64_t))  # of its hits
    cdef Sieve *sifting = NULL if sieves is None else <Sieve *>state.allocate(count * sizeof(Sieve))
    starts[0] = ends[0] = 0
    for q in range(count):
        starts[q + 1] = starts[q] + len(encoded[q])
        if sifting:
            if len(sieves) != count:
                raise ValueError(f"there are {count} texts, but {len(sieves)} sieves")
            sifting[q].signature, min_scores = sieves[q]
            for k in range(DISTANCES):
                sifting[q].min_scores[k] = min_scores[k]
    with nogil:
        for q in range(count):
            state.run(utf8 + starts[q], starts[q + 1] - starts[q], sifting + q if sifting else NULL, hits + ends[q])
            ends[q + 1] = ends[q] + state.hit_count
    spare_scratch.append(state.scratch)
    return [[(hits[k].id, hits[k].score) for k in range(ends[q], ends[q + 1])] for q in range(count)]
