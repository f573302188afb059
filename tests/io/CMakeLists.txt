find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

voxstage_test(io voxstage_io nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB)
voxstage_sources(test-io mesh)
target_compile_definitions(test-io PRIVATE VOXSTAGE_OPENVDB=$<BOOL:${VOXSTAGE_OPENVDB}>)
# This one sorts and hashes millions of voxels.
set_source_files_properties(scenes.cpp PROPERTIES COMPILE_OPTIONS -O1)
