# Fails unless the README holds the whole of examples/first.c, which the tests compile and run.
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../README.md readme)
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../examples/first.c program)
string(FIND "${readme}" "${program}" place)
if(place EQUAL -1)
    message(FATAL_ERROR "README.md does not quote examples/first.c as it stands")
endif()
