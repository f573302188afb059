cmake_minimum_required(VERSION 3.25)
project(voxstage VERSION 0.1.0 DESCRIPTION "A staged sparse voxel octree renderer" LANGUAGES C CXX)

option(VOXSTAGE_CUDA "Build the CUDA backend if nvcc is found" ON)
option(VOXSTAGE_VIEWER "Build the window" ON)
option(VOXSTAGE_OPENVDB "Read .vdb files" ON)
option(VOXSTAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VOXSTAGE_BENCH "Build voxstage-bench, which links Embree and NanoVDB" ${PROJECT_IS_TOP_LEVEL})
option(VOXSTAGE_PRECOMPILE "Use a precompiled header, which speeds up a clean build" OFF)
option(VOXSTAGE_WERROR "Treat warnings as errors" OFF)
option(VOXSTAGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(VOXSTAGE_FUZZ "Build voxstage-fuzz, which needs Clang" OFF)

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(svo)
add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(app)

if(VOXSTAGE_BENCH)
    add_subdirectory(bench)
endif()

if(VOXSTAGE_FUZZ)
    include(tests/fuzz/fuzz.cmake)
endif()

if(VOXSTAGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(VOXSTAGE_PRECOMPILE)
    include(cmake/Precompile.cmake)
endif()
