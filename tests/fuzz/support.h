// What the fuzz targets share: a check, and ways to turn the input into values and files.
#ifndef CAS_TESTS_FUZZ_SUPPORT_H
#define CAS_TESTS_FUZZ_SUPPORT_H

#include "base/bytes.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Aborts, so that libFuzzer keeps the input.
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
#define REQUIRE_OK(call) REQUIRE((call) == CAS_OK)
_Noreturn void fuzz_fail(const char *text, const char *file, int line);

// These give zeros once the input has run out.
uint8_t draw_byte(byte_reader *input);
float draw_float(byte_reader *input); // Mostly from -14 to 14, and now and then extreme or not a number.
cas_vec3 draw_vec3(byte_reader *input);

// Sets the size and checksum of a brain file or snapshot, so that a mutation gets past them.
void reseal(uint8_t *parcel, size_t size);

#endif
