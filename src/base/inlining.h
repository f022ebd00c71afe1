// For the few hot functions whose speed rests on a choice that compilers get wrong.
#ifndef CAS_BASE_INLINING_H
#define CAS_BASE_INLINING_H

#ifdef _MSC_VER
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#endif

#endif
