# Builds the examples in a project that fetches voxstage from the git repository at URL.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(voxstage GIT_REPOSITORY ${URL} GIT_TAG main OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(voxstage)

add_subdirectory(${voxstage_SOURCE_DIR}/examples examples)
