/* The 64-bit hash of an attribute's name, and fast copies of the short strings that names are made of. Model files
 * and databases hold hashes, so these functions must never change their results. */
#ifndef ECRF_HASH_H
#define ECRF_HASH_H

#include <string.h>

#include "support.h"

/* The finaliser of SplitMix64: a bijection in which each input bit affects every output bit. */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
    x = (x ^ x >> 27) * 0x94D049BB133111EBu;
    return x ^ x >> 31;
}

/* Reads 8 bytes as a little-endian word. */
static inline uint64_t hash_word(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Hashes n bytes. They are cut into n / 8 + 1 little-endian words w[k], of which the last has 0 to 7 bytes of text
 * and is filled with zeros. Modulo 2^64:
 *
 *     h = (n + 1) * 0x9E3779B97F4A7C15
 *     h = hash_mix(h xor w[k])    for each k in turn
 *
 * A result of 0 becomes 1, because key 0 marks an empty slot. The last word is loaded whole and then masked, so the
 * 8 bytes after the text must be readable. */
static inline uint64_t hash_padded(const char *text, size_t size) {
    const unsigned char *bytes = (const unsigned char *)text;
    uint64_t hash = ((uint64_t)size + 1) * 0x9E3779B97F4A7C15u;
    for (; size >= 8; size -= 8, bytes += 8) hash = hash_mix(hash ^ hash_word(bytes));
    hash = hash_mix(hash ^ (hash_word(bytes) & (((uint64_t)1 << 8 * size) - 1)));
    return hash ? hash : 1;
}

/* Bytes of text. The 8 bytes before them must be readable, so that a short text too is loaded as one word. */
typedef struct {
    const char *data;
    ptrdiff_t size;
} Text;

/* A hash that is under way. `word` holds the last `held` bytes, 0 to 7, which are not mixed in yet. */
typedef struct {
    uint64_t hash, word;
    ptrdiff_t held;
} Hashing;

/* Reads the 0 to 7 bytes before `end` as a little-endian word. */
static inline uint64_t hash_tail(const unsigned char *end, ptrdiff_t size) {
    return hash_word(end - 8) >> 8 >> (56 - 8 * size);
}

INLINE void hash_text(Hashing *state, Text text) {
    const unsigned char *bytes = (const unsigned char *)text.data, *end = bytes + text.size;
    if (state->held + text.size < 8) {
        state->word |= hash_tail(end, text.size) << 8 * state->held;
        state->held += text.size;
        return;
    }
    bytes -= state->held;
    state->hash = hash_mix(state->hash ^ (state->word | (hash_word(bytes) & ~(uint64_t)0 << 8 * state->held)));
    for (bytes += 8; end - bytes >= 8; bytes += 8) state->hash = hash_mix(state->hash ^ hash_word(bytes));
    state->held = end - bytes;
    state->word = hash_tail(end, state->held);
}

/* These two give the `hash_padded` of prefix + name + ":" + value, without joining them. A value of size -1 has no
 * colon. The hash starts from the whole length, so the first step needs the value's size. */
INLINE Hashing hash_name(Text prefix, Text name, ptrdiff_t value_size) {
    Hashing state = {(uint64_t)(prefix.size + name.size + value_size + 2) * 0x9E3779B97F4A7C15u, 0, 0};
    if (prefix.size) hash_text(&state, prefix);
    hash_text(&state, name);
    if (value_size >= 0) {
        state.word |= (uint64_t)':' << 8 * state.held;
        if (++state.held == 8) state.hash = hash_mix(state.hash ^ state.word), state.word = 0, state.held = 0;
    }
    return state;
}

/* Finishes `count` hashes. Each mix waits for the last, so the loops are kept short, and several keys' overlap. */
INLINE void hash_values(const Hashing *states, const Text *values, ptrdiff_t count, uint64_t *keys) {
    for (ptrdiff_t k = 0; k < count; k++) {
        Hashing state = states[k];
        if (values[k].size > 0) hash_text(&state, values[k]);
        keys[k] = state.hash ^ state.word;
    }
    for (ptrdiff_t k = 0; k < count; k++) {
        const uint64_t hash = hash_mix(keys[k]);
        keys[k] = hash ? hash : 1;
    }
}

/* Copies like memcpy, but makes no call for up to 16 bytes: it uses two moves that overlap in the middle. */
static inline void copy_text(char *target, const char *source, size_t size) {
    if (size > 16) {
        memcpy(target, source, size);
    } else if (size >= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else if (size >= 4) {
        memcpy(target, source, 4);
        memcpy(target + size - 4, source + size - 4, 4);
    } else if (size > 0) {
        target[0] = source[0], target[size / 2] = source[size / 2], target[size - 1] = source[size - 1];
    }
}

#endif
