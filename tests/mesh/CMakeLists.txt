find_package(nlohmann_json REQUIRED)

voxstage_test(mesh voxstage_io nlohmann_json::nlohmann_json)
