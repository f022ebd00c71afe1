// Holds the compiler to IEEE 754 arithmetic, whatever build system runs it. Where that cannot be done, it refuses.
#ifndef CAS_BASE_ARITHMETIC_H
#define CAS_BASE_ARITHMETIC_H

#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "libcas is deterministic only without fast maths: compile it with -fno-fast-math, or /fp:precise"
#endif
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD == 2
#error "libcas is deterministic only without x87 maths: add -msse2 -mfpmath=sse"
#endif

// A fused multiply-add rounds once and not twice, and compilers use it wherever the processor has it.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif

#endif
