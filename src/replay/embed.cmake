# Joins the viewer's files into one page, and writes that as the C arrays of page.h.
#
#     cmake -D VIEWER=<folder> -D MODULES=<a.js,b.js> -D OUTPUT=<file.c> -P embed.cmake

# Browsers will not import modules from a file, so they are joined, each after those that it uses. That is why an
# import must be one statement at the start of a line, and why names at the top level must differ between modules.
string(REPLACE "," ";" modules "${MODULES}")
set(script "")
foreach(module IN LISTS modules)
    file(READ ${VIEWER}/${module} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
endforeach()

file(READ ${VIEWER}/page.html page)
file(READ ${VIEWER}/page.css style)
string(REPLACE "@STYLE@" "${style}" page "${page}")
string(REPLACE "@SCRIPT@" "${script}" page "${page}")
string(REGEX MATCH "^(.*)@RECORDING@(.*)$" halves "${page}")
set(head "${CMAKE_MATCH_1}")
set(tail "${CMAKE_MATCH_2}")

set(source "// Made by embed.cmake.\n#include \"replay/page.h\"\n")
foreach(half head tail)
    string(HEX "${${half}}" bytes)
    string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    string(APPEND source "const unsigned char replay_page_${half}[] = {\n${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
