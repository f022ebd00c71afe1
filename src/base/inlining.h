// For the few hot functions whose speed rests on a choice that compilers get wrong.
#ifndef CAS_BASE_INLINING_H
#define CAS_BASE_INLINING_H

#if defined(_MSC_VER) && !defined(__clang__)
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#endif

// Before a short loop that is one vector operation. GCC would otherwise unroll it first, and then not see that.
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define KEEP_LOOP
#endif

#endif
