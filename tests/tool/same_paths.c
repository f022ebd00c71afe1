// An output may not overwrite an input under another spelling. It needs only the C library, so that tests/platforms/run
// can run it on Windows too. It works in the present folder.
#include "tool/output.h"

#ifdef _WIN32
#define ON_WINDOWS true
#else
#define ON_WINDOWS false
#endif

int main(void) {
    static const struct {
        const char *output;
        const char *input;
        bool same;
    } cases[] = {
        {"./a.csv", "a.csv", true},        {"a.csv", "././a.csv", true}, {"./new.csv", "new.csv", true},
        {".\\a.csv", "a.csv", ON_WINDOWS}, {"b.csv", "a.csv", false},    {"new.csv", "a.csv", false},
#ifdef _WIN32
        {"A.CSV", "a.csv", true},          {"NEW.csv", "new.csv", true},
#endif
    };
    tool_problem problem;
    if (!output_write("a.csv", "a", 1, &problem) || !output_write("b.csv", "b", 1, &problem)) {
        puts(problem.message);
        return 1;
    }
    int failures = 0;
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        if (output_check_distinct(cases[i].output, cases[i].input, &problem) == cases[i].same) {
            printf("%s and %s should be %s\n", cases[i].output, cases[i].input, cases[i].same ? "one file" : "two");
            failures++;
        }
    }
    return failures > 0 || remove("a.csv") != 0 || remove("b.csv") != 0;
}
