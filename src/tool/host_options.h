// The threads and the instruction set that the command gives to libcas.
#ifndef CAS_TOOL_HOST_OPTIONS_H
#define CAS_TOOL_HOST_OPTIONS_H

#include "tool/command_line.h"

// Rows for a command's table of options.
#define THREADS_OPTION \
    { "--threads", "N", "Threads to use (default: one a core). The result is the same." }
#define SIMD_OPTION \
    { "--simd", "NAME", "scalar, sse2, avx2, avx512 or neon (default: the best). The result is the same." }

// Makes a host from the options with these two indices. Without OpenMP, it has one thread whatever they say.
bool host_from_options(const tool_arguments *arguments, int32_t threads_option, int32_t simd_option, cas_host *host,
                       tool_problem *problem);

#endif
