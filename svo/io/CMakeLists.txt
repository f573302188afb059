add_library(voxstage_io STATIC)
voxstage_sources(voxstage_io .)
target_link_libraries(voxstage_io PUBLIC voxstage_svo)

find_package(assimp REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
target_link_libraries(voxstage_io PRIVATE assimp::assimp PkgConfig::STB)
