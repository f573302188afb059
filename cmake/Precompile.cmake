# Gives the targets of voxstage_sources() a precompiled header. g++ can use one only with the optimisation that
# it was built with, on or off, so there are two; a file that suits neither reads the header as text.

find_package(fmt REQUIRED)
find_package(glm REQUIRED)

set(stub ${PROJECT_BINARY_DIR}/precompiled.cpp)
file(CONFIGURE OUTPUT ${stub} CONTENT "")
foreach(kind IN ITEMS optimised unoptimised)
    add_library(voxstage_${kind}_header OBJECT EXCLUDE_FROM_ALL ${stub})
    voxstage_sources(voxstage_${kind}_header)
    target_link_libraries(voxstage_${kind}_header PRIVATE fmt::fmt glm::glm)
    target_precompile_headers(voxstage_${kind}_header PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
endforeach()
target_compile_options(voxstage_unoptimised_header PRIVATE -O0)

get_property(targets GLOBAL PROPERTY VOXSTAGE_TARGETS)
list(FILTER targets EXCLUDE REGEX _header$)
list(REMOVE_DUPLICATES targets)
foreach(target IN LISTS targets)
    get_target_property(options ${target} COMPILE_OPTIONS)
    set(kind optimised)
    if(options MATCHES -O0)
        set(kind unoptimised)
    endif()
    target_precompile_headers(${target} REUSE_FROM voxstage_${kind}_header)
    set_target_properties(${target} PROPERTIES PCH_WARN_INVALID OFF)
endforeach()
