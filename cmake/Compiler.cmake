# Settings that every target shares, and the helper that applies them.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)

set(VOXSTAGE_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
                      -Woverloaded-virtual -Wimplicit-fallthrough $<$<BOOL:${VOXSTAGE_WERROR}>:-Werror>)

if(VOXSTAGE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(VOXSTAGE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Gives `target` our warnings and every source file of the folders that follow.
function(voxstage_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    # Contraction would make hits depend on the compiler, so each fma is written out.
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${VOXSTAGE_WARNINGS};-ffp-contract=off;-fno-math-errno>")
    set_property(GLOBAL APPEND PROPERTY VOXSTAGE_TARGETS ${target})
endfunction()
