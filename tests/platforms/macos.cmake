# A universal static library for macOS. glibc's headers stand in for those of the SDK.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET x86_64-apple-macos11)
set(CMAKE_C_FLAGS_INIT "-nostdlibinc -U__nonnull -idirafter /usr/aarch64-linux-gnu/include")
set(CMAKE_OSX_ARCHITECTURES "x86_64;arm64" CACHE STRING "")
set(CMAKE_OSX_SYSROOT /usr CACHE PATH "")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
