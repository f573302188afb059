if(NOT VOXSTAGE_INSTALL OR VOXSTAGE_SANITIZE)
    return()
endif()

foreach(name IN ITEMS installed deb)
    add_test(NAME "package: ${name}"
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${name} ${PROJECT_BINARY_DIR}
                -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -Dglm_DIR=${glm_DIR}
                "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
    set_tests_properties("package: ${name}" PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK install_manifest COST 100)
endforeach()
