# Fails unless COMMAND succeeds and prints PATTERN. CTest's own patterns would ignore the exit status.
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output MATCHES "${PATTERN}")
    message(FATAL_ERROR "Expected \"${PATTERN}\" in:\n${output}")
endif()
