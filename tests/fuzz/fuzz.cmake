# Not a CMakeLists.txt, because each of those under tests/ is a suite that is always built.
add_executable(voxstage-fuzz)
voxstage_sources(voxstage-fuzz ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(voxstage-fuzz PRIVATE voxstage_app)
target_link_options(voxstage-fuzz PRIVATE -fsanitize=fuzzer)
