find_package(nlohmann_json REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

voxstage_test(cli voxstage_app nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::STB)
add_dependencies(test-cli voxstage)

add_test(NAME "cli: a signal ends raycast while it waits for a pipe"
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/interrupt_test.sh $<TARGET_FILE:voxstage>)
set_tests_properties("cli: a signal ends raycast while it waits for a pipe" PROPERTIES TIMEOUT 300)
