find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

voxstage_test(cli voxstage_app nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::STB)
add_dependencies(test-cli voxstage)
