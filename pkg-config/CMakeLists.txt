# What gets installed, the files through which pkg-config and CMake find it, and the binary packages. Every path in
# them is relative, so an installed tree can be moved.

if(TARGET cas_command)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/libcas OPTIONAL)
endif()

# `cmake --install build --component library` installs only what follows.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(libraries)
if(NOT BUILD_SHARED_LIBS)
    list(APPEND libraries cas)
endif()
if(TARGET cas_shared)
    list(APPEND libraries cas_shared)
endif()
install(TARGETS ${libraries} EXPORT cas INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cas TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libcas)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(casConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cas NAMESPACE cas:: FILE casTargets.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cas)
install(FILES casConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/casConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cas)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE libdir_from_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE includedir_from_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pc_file)
# With no shared library, -lcas is the static one even without --static.
set(public_libraries $<$<AND:$<BOOL:${UNIX}>,$<NOT:$<TARGET_EXISTS:cas_shared>>>:-lm>)
set(private_libraries $<$<BOOL:${UNIX}>:-lm>)
configure_file(libcas.pc.in libcas.pc.in @ONLY)
file(GENERATE OUTPUT libcas.pc INPUT ${CMAKE_CURRENT_BINARY_DIR}/libcas.pc.in)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libcas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_PACKAGE_NAME libcas)
    set(CPACK_PACKAGE_VENDOR "The libcas contributors")
    set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
    set(CPACK_PACKAGE_DESCRIPTION "The library, its headers and the cas command.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_GENERATOR TGZ)
    find_program(CAS_DPKG_SHLIBDEPS dpkg-shlibdeps)
    if(CAS_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
        list(APPEND CPACK_GENERATOR DEB)
        set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
        set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
        set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
        set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
        set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    endif()
    include(CPack)
endif()
