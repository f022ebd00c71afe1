// tinyobjloader reads the file. It takes a word that is no number for zero, so each line that it reports is checked.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <istream>
#include <memory>
#include <string_view>

extern "C" {
#include "tool/encoding.h"
#include "tool/face_triangles.h"
#include "tool/obj_file.h"
}

namespace {

constexpr size_t MAX_QUOTED = 40;         // Bytes of a word in a message.
constexpr size_t MAX_INDEX_DIGITS = 9;    // More could overflow an int.
constexpr size_t MAX_EXPONENT_DIGITS = 3; // As many as a double needs.

struct refusal {
    size_t offset; // In the text, of the end of the line at fault.
    std::string cause;
};

struct face {
    size_t offset; // As above.
    size_t corner_count;
};

// The text as a stream, which knows the line that was read last.
class line_buffer : public std::streambuf {
  public:
    explicit line_buffer(const tool_bytes &text) {
        setg(text.data, text.data, text.data + text.size);
    }

    size_t line_end() const {
        return static_cast<size_t>(gptr() - eback()) - (gptr()[-1] == '\n' ? 1 : 0);
    }

    // What follows the line's "v" or "f".
    std::string_view arguments() const {
        std::string_view line(eback(), line_end());
        line.remove_prefix(line.rfind('\n') + 1);
        return line.substr(line.find_first_not_of(" \t") + 1);
    }
};

struct contents {
    line_buffer lines;
    std::vector<scene_point> vertices;
    std::vector<face> faces;
    std::vector<uint32_t> corners; // Of one face after another.
    size_t triangle_count;
};

template <typename Test> std::string_view take_while(std::string_view &text, Test test) {
    const auto length = static_cast<size_t>(std::find_if_not(text.begin(), text.end(), test) - text.begin());
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(length);
    return taken;
}

std::string_view take_word(std::string_view &text) {
    take_while(text, [](char c) { return c == ' ' || c == '\t'; });
    return take_while(text, [](char c) { return c != ' ' && c != '\t'; });
}

size_t take_digits(std::string_view &text) {
    return take_while(text, [](char c) { return c >= '0' && c <= '9'; }).size();
}

bool take_either(std::string_view &text, char first, char second) {
    const bool found = !text.empty() && (text[0] == first || text[0] == second);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

bool is_number(std::string_view word) {
    take_either(word, '-', '+');
    size_t digits = take_digits(word);
    digits += take_either(word, '.', '.') ? take_digits(word) : 0;
    size_t exponent_digits = 1;
    if (take_either(word, 'e', 'E')) {
        take_either(word, '-', '+');
        exponent_digits = take_digits(word);
    }
    return word.empty() && digits > 0 && exponent_digits > 0 && exponent_digits <= MAX_EXPONENT_DIGITS;
}

// What follows a slash is for textures and lighting.
bool is_corner(std::string_view word) {
    take_either(word, '-', '+');
    const size_t digits = take_digits(word);
    return digits > 0 && digits <= MAX_INDEX_DIGITS && (word.empty() || word[0] == '/');
}

std::string quoted(std::string_view word) {
    return '"' + std::string(word.substr(0, MAX_QUOTED)) + '"';
}

[[noreturn]] void refuse_line(const contents &file, std::string cause) {
    throw refusal{file.lines.line_end(), std::move(cause)};
}

void add_vertex(void *context, double x, double y, double z, double /*weight*/) {
    contents &file = *static_cast<contents *>(context);
    std::string_view rest = file.lines.arguments();
    for (const double coordinate : {x, y, z}) {
        const std::string_view word = take_word(rest);
        if (!is_number(word)) {
            refuse_line(file, word.empty() ? "a vertex needs three numbers" : quoted(word) + " is not a number");
        }
        if (!(std::fabs(coordinate) <= OBJ_MAX_COORDINATE)) {
            refuse_line(file, quoted(word) + " is beyond the limit of " + std::to_string(lround(OBJ_MAX_COORDINATE)));
        }
    }
    file.vertices.push_back({x, -z, y});
}

void add_face(void *context, tinyobj::index_t *corners, int count) {
    contents &file = *static_cast<contents *>(context);
    std::string_view rest = file.lines.arguments();
    for (int i = 0; i < count; i++) {
        const std::string_view word = take_word(rest);
        if (!is_corner(word) || corners[i].vertex_index == 0) {
            refuse_line(file, quoted(word) + " is not the number of a vertex, which counts from 1");
        }
        const int number = corners[i].vertex_index;
        const int index = number > 0 ? number - 1 : static_cast<int>(file.vertices.size()) + number;
        if (index < 0) {
            refuse_line(file, quoted(word) + " counts back past the first vertex");
        }
        file.corners.push_back(static_cast<uint32_t>(index));
    }
    if (count < 3 || count > OBJ_MAX_FACE_CORNERS) {
        refuse_line(file, "a face has from 3 to " + std::to_string(OBJ_MAX_FACE_CORNERS) + " corners, not " +
                              std::to_string(count));
    }
    file.faces.push_back({file.lines.line_end(), static_cast<size_t>(count)});
    file.triangle_count += static_cast<size_t>(count) - 2;
    if (file.triangle_count > CAS_MAX_TRIANGLES) {
        refuse_line(file, "that makes more than the limit of " + std::to_string(CAS_MAX_TRIANGLES) + " triangles");
    }
}

// Rewrites in place what exporters write and tinyobjloader does not know: a comment after a statement, a decimal
// comma, and a backslash that joins two lines. Returns where lines were joined.
std::vector<size_t> make_plain(const tool_bytes &text) {
    std::vector<size_t> joins;
    for (char *at = text.data; (at = strpbrk(at, "#,\\")) != nullptr; at++) {
        // Windows prints what is no number as 1.#INF, and that must not pass for 1.
        if (*at == '#' && (at == text.data || at[-1] != '.')) {
            memset(at, ' ', strcspn(at, "\n"));
        } else if (*at == ',') {
            *at = '.';
        } else if (*at == '\\' && at[1] == '\n') {
            at[0] = at[1] = ' ';
            joins.push_back(static_cast<size_t>(at - text.data));
        }
    }
    return joins;
}

template <typename Item> using c_array = std::unique_ptr<Item, decltype(&free)>;

template <typename Item> c_array<Item> allocate(size_t count) {
    c_array<Item> items(static_cast<Item *>(calloc(count + 1, sizeof(Item))), free);
    return items ? std::move(items) : throw std::bad_alloc();
}

// A face may come before its vertices, so this waits for the whole file.
obj_mesh make_mesh(contents &file) {
    c_array<scene_point> vertices = allocate<scene_point>(file.vertices.size());
    c_array<uint32_t> indices = allocate<uint32_t>(3 * file.triangle_count);
    std::copy(file.vertices.begin(), file.vertices.end(), vertices.get());
    uint32_t *corners = file.corners.data();
    uint32_t *triangles = indices.get();
    for (const face &each : file.faces) {
        const uint32_t highest = *std::max_element(corners, corners + each.corner_count);
        if (highest >= file.vertices.size()) {
            throw refusal{each.offset, "there is no vertex " + std::to_string(highest + 1) + "; the file has " +
                                           std::to_string(file.vertices.size())};
        }
        face_triangulate(vertices.get(), corners, static_cast<int32_t>(each.corner_count), triangles);
        corners += each.corner_count;
        triangles += 3 * (each.corner_count - 2);
    }
    return {vertices.release(), indices.release(), static_cast<int32_t>(file.vertices.size()),
            static_cast<int32_t>(file.triangle_count)};
}

bool read_text(const char *name, const tool_bytes &text, obj_mesh *mesh, tool_problem *problem) {
    const std::vector<size_t> joins = make_plain(text);
    contents file{line_buffer(text), {}, {}, {}, 0};
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = add_vertex;
    callbacks.index_cb = add_face;
    std::istream stream(&file.lines);
    try {
        if (!tinyobj::LoadObjWithCallback(stream, callbacks, &file) || file.faces.empty()) {
            return REFUSE(problem, "%s: has no faces; a mesh is a Wavefront OBJ file", name);
        }
        *mesh = make_mesh(file);
        return true;
    } catch (const refusal &fault) {
        const ptrdiff_t breaks = std::count(text.data, text.data + fault.offset, '\n') +
                                 (std::lower_bound(joins.begin(), joins.end(), fault.offset) - joins.begin());
        return REFUSE(problem, "%s: line %d: %s", name, static_cast<int>(breaks) + 1, fault.cause.c_str());
    }
}

} // namespace

bool obj_parse(const char *file, const void *data, size_t size, obj_mesh *mesh, tool_problem *problem) {
    *mesh = {};
    tool_bytes text;
    if (!text_decode(file, data, size, &text, problem)) {
        return false;
    }
    const c_array<char> owner(text.data, free);
    try {
        return read_text(file, text, mesh, problem);
    } catch (const std::bad_alloc &) {
        return FAIL(problem, "%s: out of memory", file);
    }
}
