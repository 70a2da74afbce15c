#pragma once

// Builds a function for AVX2 and AVX-512 as well, and picks at load time. All builds round alike,
// since none fuses or reorders arithmetic. ThreadSanitizer cannot run the code that picks.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define HINDSIGHT_VECTORIZED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define HINDSIGHT_VECTORIZED
#endif
