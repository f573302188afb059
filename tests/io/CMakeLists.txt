find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4 libxxhash)

voxstage_test(io voxstage_io nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB PkgConfig::LZ4)
voxstage_sources(test-io mesh minecraft)
target_compile_definitions(test-io PRIVATE VOXSTAGE_OPENVDB=$<BOOL:${VOXSTAGE_OPENVDB}>)
# These go through millions of voxels.
set_source_files_properties(scenes.cpp minecraft/worlds.cpp PROPERTIES COMPILE_OPTIONS -O1)
