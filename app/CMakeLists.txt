find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(voxstage_app STATIC)
voxstage_sources(voxstage_app common files)
target_link_libraries(voxstage_app PUBLIC voxstage_api nlohmann_json::nlohmann_json)

set(toolchain "${CMAKE_BUILD_TYPE}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, no CUDA")
if(VOXSTAGE_HAS_CUDA)
    string(REPLACE "no CUDA" "CUDA ${CMAKE_CUDA_COMPILER_VERSION}" toolchain "${toolchain}")
endif()
target_compile_definitions(voxstage_app PRIVATE VOXSTAGE_VERSION="${PROJECT_VERSION}" VOXSTAGE_TOOLCHAIN="${toolchain}")

add_executable(voxstage main.cpp)
voxstage_sources(voxstage cli)
target_link_libraries(voxstage PRIVATE voxstage_app CLI11::CLI11 nlohmann_json::nlohmann_json)
# CLI11 and nlohmann take long to optimise, and these files run once.
set_source_files_properties(cli/command_line.cpp cli/info.cpp cli/profile_file.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(VOXSTAGE_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET voxstage POST_BUILD COMMAND voxstage --manual > voxstage.1 BYPRODUCTS voxstage.1)
endif()

if(VOXSTAGE_SANITIZE) # The optimiser takes as long again over instrumented code, and little here is hot.
    target_compile_options(voxstage_app PRIVATE -O0)
    target_compile_options(voxstage PRIVATE -O0)
endif()

if(VOXSTAGE_VIEWER)
    add_subdirectory(viewer)
    target_link_libraries(voxstage PRIVATE voxstage_viewer)
else()
    target_sources(voxstage PRIVATE without_viewer.cpp)
endif()
