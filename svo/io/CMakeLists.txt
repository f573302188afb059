add_library(voxstage_io STATIC)
voxstage_sources(voxstage_io . core native vox minecraft mesh points volume image)
target_link_libraries(voxstage_io PUBLIC voxstage_svo)

find_package(assimp REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
target_link_libraries(voxstage_io PRIVATE assimp::assimp PkgConfig::STB)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)
target_link_libraries(voxstage_io PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::SPNG)

find_package(ZLIB REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(voxstage_io PRIVATE ZLIB::ZLIB PkgConfig::ZSTD)
target_compile_definitions(voxstage_io PRIVATE ZLIB_CONST)

# The table of Minecraft blocks becomes a string literal.
set(block_table ${PROJECT_SOURCE_DIR}/assets/blocks.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${block_table})
file(READ ${block_table} blocks)
file(CONFIGURE OUTPUT blocks.inc CONTENT [[R"table(@blocks@)table"]] @ONLY)
target_include_directories(voxstage_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(VOXSTAGE_OPENVDB)
    block() # OpenVDB's module turns BUILD_SHARED_LIBS on for whoever calls it.
        find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake
                  PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB)
        if(NOT OPENVDB_MODULE_DIR)
            message(FATAL_ERROR "OpenVDB was not found: install it, or configure with -DVOXSTAGE_OPENVDB=OFF")
        endif()
        set(CMAKE_POLICY_DEFAULT_CMP0167 NEW) # It looks for Boost, whose own package file will do.
        list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
        find_package(OpenVDB REQUIRED)
    endblock()
    target_sources(voxstage_io PRIVATE volume/vdb/vdb.cpp)
    set_source_files_properties(volume/vdb/vdb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(voxstage_io PRIVATE OpenVDB::openvdb)
else()
    target_sources(voxstage_io PRIVATE volume/vdb/absent.cpp)
endif()
