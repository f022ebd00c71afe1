// RapidJSON names the encoding, and libunistring decodes it.
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <uniconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string_view>

extern "C" {
#include "tool/encoding.h"
}

namespace {

constexpr std::string_view BYTE_ORDER_MARK = "\xef\xbb\xbf";

// RapidJSON wants two characters of ASCII, and a table need have only one, so it is shown the first twice.
const char *encoding_of(const char *bytes, size_t size) {
    static const char *const names[] = {"autodetect_utf8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    if (size < 2) {
        return names[rapidjson::kUTF8];
    }
    const char sample[] = {bytes[0], bytes[1], bytes[0], bytes[1]};
    rapidjson::MemoryStream stream(sample, sizeof sample);
    return names[rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>(stream).GetType()];
}

// Drops the byte order mark, and ends every line with "\n". Returns the size that is left.
size_t tidy(std::string_view text, char *out) {
    while (text.substr(0, BYTE_ORDER_MARK.size()) == BYTE_ORDER_MARK) {
        text.remove_prefix(BYTE_ORDER_MARK.size());
    }
    size_t size = 0;
    char previous = 0;
    for (const char letter : text) {
        if (letter != '\n' || previous != '\r') {
            out[size++] = letter == '\r' ? '\n' : letter;
        }
        previous = letter;
    }
    out[size] = '\0';
    return size;
}

} // namespace

bool text_decode(const char *name, const void *data, size_t size, tool_bytes *text, tool_problem *problem) {
    const char *bytes = static_cast<const char *>(data);
    size_t length = 0;
    uint8_t *decoded =
        u8_conv_from_encoding(encoding_of(bytes, size), iconveh_question_mark, bytes, size, nullptr, nullptr, &length);
    *text = {decoded != nullptr ? static_cast<char *>(malloc(length + 1)) : nullptr, 0};
    if (text->data == nullptr) {
        problem_set(problem, STATUS_FAILED, "%s: cannot decode it: %s", name, strerror(errno));
        free(decoded);
        return false;
    }
    text->size = tidy({reinterpret_cast<const char *>(decoded), length}, text->data);
    free(decoded);
    char *zero = text->data + strlen(text->data);
    if (zero == text->data + text->size) {
        return true;
    }
    const int line = 1 + static_cast<int>(std::count(text->data, zero, '\n'));
    free(text->data);
    *text = {};
    return REFUSE(problem, "%s: line %d: this is not text in UTF-8 or UTF-16", name, line);
}
