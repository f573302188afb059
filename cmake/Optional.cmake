# Finds the libraries that voxstage can do without. Where one is missing, the option that needs it is off for this
# run only, so configuring again after installing it is enough.

# The scripts configure again for as long as this file exists.
set(VOXSTAGE_MISSING_LIST ${PROJECT_BINARY_DIR}/missing.txt)
file(REMOVE ${VOXSTAGE_MISSING_LIST})

# voxstage_needs(OPTION LOSS [FOUND_VARIABLE NAME]...): turns OPTION off and says so, unless all were found.
function(voxstage_needs option loss)
    while(ARGN)
        list(POP_FRONT ARGN found name)
        if(NOT ${found})
            list(APPEND missing "${name}")
        endif()
    endwhile()
    if(NOT missing)
        return()
    endif()
    list(JOIN missing ", " missing)
    set(report "Not found: ${missing}. ${loss}")
    file(APPEND ${VOXSTAGE_MISSING_LIST} "${report}\n")
    set(level WARNING)
    if(VOXSTAGE_WERROR)
        set(level SEND_ERROR)
    endif()
    message(${level} "${report} If that is as you want it, configure with -D${option}=OFF.")
    set(${option} OFF PARENT_SCOPE)
endfunction()

if(VOXSTAGE_OPENVDB)
    block(PROPAGATE VOXSTAGE_OPENVDB) # OpenVDB's module turns BUILD_SHARED_LIBS on for whoever calls it.
        find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake
                  PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB)
        # The module fails outright without Boost, which installing OpenVDB does not bring.
        find_package(Boost CONFIG QUIET COMPONENTS iostreams)
        if(OPENVDB_MODULE_DIR AND Boost_FOUND)
            set(CMAKE_POLICY_DEFAULT_CMP0167 NEW) # Boost's own package file will do for it too.
            find_package(TBB REQUIRED) # All of it: after the module has asked for a part, nobody can have the rest.
            list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
            find_package(OpenVDB QUIET)
        endif()
        voxstage_needs(VOXSTAGE_OPENVDB "This build cannot read .vdb files."
                       OpenVDB_FOUND "OpenVDB with Boost.Iostreams (libopenvdb-dev, libboost-iostreams-dev)")
    endblock()
endif()

if(VOXSTAGE_OPENEXR)
    find_package(OpenEXR 3 CONFIG QUIET)
    voxstage_needs(VOXSTAGE_OPENEXR "This build cannot read or write .exr images."
                   OpenEXR_FOUND "OpenEXR 3 (libopenexr-dev)")
endif()

if(VOXSTAGE_DRACO)
    pkg_check_modules(DRACO QUIET IMPORTED_TARGET draco)
    voxstage_needs(VOXSTAGE_DRACO "This build cannot read Draco meshes." DRACO_FOUND "Draco (libdraco-dev)")
endif()

if(VOXSTAGE_WEBP)
    pkg_check_modules(WEBP QUIET IMPORTED_TARGET libwebp)
    voxstage_needs(VOXSTAGE_WEBP "This build cannot read WebP textures." WEBP_FOUND "libwebp (libwebp-dev)")
endif()

if(VOXSTAGE_LASZIP)
    set(fetched_laszip ${PROJECT_SOURCE_DIR}/build/laszip) # The scripts put conda-forge's there, where Debian has none.
    find_path(LASZIP_INCLUDE_DIR laszip/laszip_api.h PATHS ${fetched_laszip}/include)
    find_library(LASZIP_LIBRARY laszip PATHS ${fetched_laszip}/lib)
    voxstage_needs(VOXSTAGE_LASZIP "This build cannot read .laz files."
                   LASZIP_INCLUDE_DIR "LASzip's header (liblaszip-dev)" LASZIP_LIBRARY "LASzip (liblaszip-dev)")
endif()

# voxstage_install_laszip(ARGUMENT...): for install(FILES). What is installed must outlive the checkout, so it takes a
# fetched LASzip along.
function(voxstage_install_laszip)
    if(VOXSTAGE_LASZIP AND LASZIP_LIBRARY STREQUAL "${fetched_laszip}/lib/liblaszip.so")
        file(REAL_PATH ${LASZIP_LIBRARY} library)
        string(REGEX MATCH "liblaszip\\.so\\.[0-9]+" soname ${library})
        install(FILES ${library} RENAME ${soname} ${ARGN})
    endif()
endfunction()

if(VOXSTAGE_HIGHWAY)
    find_package(hwy QUIET)
    voxstage_needs(VOXSTAGE_HIGHWAY "The CPU will trace one ray at a time, which is much slower."
                   hwy_FOUND "Highway (libhwy-dev)")
endif()

if(VOXSTAGE_VIEWER)
    find_package(glfw3 3.3 QUIET)
    find_program(VOXSTAGE_GLAD glad)
    find_path(VOXSTAGE_FONT_FOLDER Roboto-Medium.ttf DOC "Holds Roboto-Regular.ttf and Roboto-Medium.ttf"
              PATHS /usr/share/fonts PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF truetype)

    # Debian's Dear ImGui has only a pkg-config file, which leaves out the backends' headers.
    find_package(imgui CONFIG QUIET)
    if(NOT imgui_FOUND)
        pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
        find_path(IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends)
        if(IMGUI_FOUND AND IMGUI_BACKENDS)
            target_include_directories(PkgConfig::IMGUI INTERFACE ${IMGUI_BACKENDS})
            add_library(imgui::imgui ALIAS PkgConfig::IMGUI)
            set(imgui_FOUND ON)
        endif()
    endif()
    voxstage_needs(VOXSTAGE_VIEWER "The program will have no window."
                   glfw3_FOUND "GLFW 3.3 (libglfw3-dev)" imgui_FOUND "Dear ImGui (libimgui-dev)"
                   VOXSTAGE_GLAD "glad 2 (python3-glad)" VOXSTAGE_FONT_FOLDER "Roboto (fonts-roboto-unhinted)")
endif()

if(VOXSTAGE_NANOVDB)
    find_path(NANOVDB_INCLUDE_DIR nanovdb/NanoVDB.h)
    voxstage_needs(VOXSTAGE_NANOVDB "voxstage-bench will not compare with it."
                   NANOVDB_INCLUDE_DIR "NanoVDB (libnanovdb-dev)")
endif()

if(VOXSTAGE_EMBREE)
    find_package(embree QUIET)
    voxstage_needs(VOXSTAGE_EMBREE "voxstage-bench will not compare with it." embree_FOUND "Embree (libembree-dev)")
endif()

if(VOXSTAGE_TESTS)
    find_package(Catch2 QUIET)
    find_package(OpenSSL QUIET COMPONENTS Crypto)
    voxstage_needs(VOXSTAGE_TESTS "There will be no tests." Catch2_FOUND "Catch2 (catch2)"
                   OPENSSL_FOUND "OpenSSL (libssl-dev)" VOXSTAGE_OPENEXR "OpenEXR 3 (libopenexr-dev)")
endif()
