#include "tool/host_options.h"

#ifdef _OPENMP
#include <omp.h>
#endif

enum { MAX_THREADS = 256 };

#ifdef _OPENMP
static void run_in_parallel(void *context, cas_task_fn *task, void *task_context, int32_t count) {
    (void)context;
    int32_t index;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (index = 0; index < count; index++) {
        task(task_context, index);
    }
}
#endif

bool host_from_options(const tool_arguments *arguments, int32_t threads_option, int32_t simd_option, cas_host *host,
                       tool_problem *problem) {
    static const char *const names[] = {
        [CAS_SIMD_BEST] = "best", [CAS_SIMD_SCALAR] = "scalar", [CAS_SIMD_SSE2] = "sse2",
        [CAS_SIMD_AVX2] = "avx2", [CAS_SIMD_AVX512] = "avx512", [CAS_SIMD_NEON] = "neon",
    };
    cas_host_init(host, sizeof *host);
    int32_t threads = 0;
    if (!option_integer(arguments, threads_option, 1, MAX_THREADS, &threads, problem) ||
        !option_choice(arguments, simd_option, names, LENGTH_OF(names), &host->simd, problem)) {
        return false;
    }
    if (!cas_simd_supported(host->simd)) {
        return REFUSE(problem, "--simd %s: %s", names[host->simd], cas_status_text(CAS_ERROR_UNSUPPORTED));
    }
#ifdef _OPENMP
    if (threads > 0) {
        omp_set_num_threads(threads);
    }
    host->parallel = omp_get_max_threads() > 1 ? run_in_parallel : NULL;
#endif
    return true;
}
