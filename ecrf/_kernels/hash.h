/* The 64-bit hash of an attribute's name, and fast copies of the short strings that names are made of. Model files
 * and databases hold hashes, so these functions must never change their results. */
#ifndef ECRF_HASH_H
#define ECRF_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The finaliser of SplitMix64: a bijection in which each input bit affects every output bit. */
static inline uint64_t hash_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
    x = (x ^ x >> 27) * 0x94D049BB133111EBu;
    return x ^ x >> 31;
}

/* Reads 8 bytes as a little-endian word. Compilers make this one load on a little-endian machine. */
static inline uint64_t hash_word(const unsigned char *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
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

/* Copies like `copy_text`, but up to 16 bytes no branch depends on the size, which is hard to predict. Every move is
 * always made: one that is too long for the text copies zeros, and the shorter moves then overwrite them. The source
 * needs 1 readable byte after the text, and the target 8 writable ones. */
static inline void copy_string(char *target, const char *source, size_t size) {
    static const char zeros[8] = {0};
    const char *const sources[2] = {zeros, source};
    const size_t has_8 = size >= 8, has_4 = size >= 4, tail_8 = (size - 8) * has_8, tail_4 = (size - 4) * has_4;
    const size_t last = size - (size > 0);
    if (size > 16) {
        memcpy(target, source, size);
        return;
    }
    memcpy(target, sources[has_8], 8);
    memcpy(target + tail_8, sources[has_8] + tail_8, 8);
    memcpy(target, sources[has_4], 4);
    memcpy(target + tail_4, sources[has_4] + tail_4, 4);
    target[0] = source[0], target[size / 2] = source[size / 2], target[last] = source[last];
}

#endif
