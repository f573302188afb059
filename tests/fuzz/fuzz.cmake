# Not a CMakeLists.txt, because each of those under tests/ is a suite that is always built.
find_package(nlohmann_json REQUIRED)

# The program's own parsers are compiled here, since its library would bring the whole renderer.
add_executable(voxstage-fuzz app/files/camera_path.cpp app/files/camera_path_file.cpp app/files/ray_csv.cpp)
voxstage_sources(voxstage-fuzz ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(voxstage-fuzz PRIVATE voxstage_io nlohmann_json::nlohmann_json)
target_link_options(voxstage-fuzz PRIVATE -fsanitize=fuzzer)
