include(Catch)

add_library(voxstage_test_support STATIC)
voxstage_sources(voxstage_test_support support)
target_link_libraries(voxstage_test_support PUBLIC voxstage_svo Catch2::Catch2WithMain)

# Under the sanitizers, most of the time would go to the oracles, and to gathering samples on paths that quicker
# tests take too.
if(VOXSTAGE_SANITIZE)
    target_compile_options(voxstage_test_support PRIVATE -fno-sanitize=all -O1)
    set(test_spec TEST_SPEC "~[many-samples]")
endif()

# Builds the present folder as the program test-NAME, linked with the targets that follow.
function(voxstage_test name)
    add_executable(test-${name})
    voxstage_sources(test-${name} .)
    target_link_libraries(test-${name} PRIVATE voxstage_test_support ${ARGN})
    # Catch's macros are slow to optimise, and the tests spend their time in the libraries.
    target_compile_options(test-${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
    catch_discover_tests(test-${name} TEST_PREFIX "${name}: " ${test_spec}
        PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:.*(All tests passed|assertions: - none -)"
                   ENVIRONMENT "VOXSTAGE_SOURCE=${PROJECT_SOURCE_DIR}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
