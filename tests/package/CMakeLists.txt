if(VOXSTAGE_SANITIZE)
    return()
endif()

set(setups apt_lock no_apt nvcc missing_libraries)
if(VOXSTAGE_HIGHWAY AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND setups processors)
endif()
foreach(name IN LISTS setups)
    add_test(NAME "setup: ${name}" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh ${name} ${PROJECT_BINARY_DIR})
endforeach()

if(NOT VOXSTAGE_INSTALL)
    return()
endif()

foreach(name IN ITEMS installed deb)
    add_test(NAME "package: ${name}"
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${name} ${PROJECT_BINARY_DIR}
                -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -Dglm_DIR=${glm_DIR}
                "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
    set_tests_properties("package: ${name}" PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK install_manifest COST 100)
endforeach()
