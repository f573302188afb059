# Settings that every target shares, and the helper that applies them.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A project that includes us and names no build type still wants a fast tracer.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")

# A target's files share most of their headers, so together they compile in a fraction of the time.
set(CMAKE_UNITY_BUILD ${VOXSTAGE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)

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
        "$<$<COMPILE_LANGUAGE:CXX>:${VOXSTAGE_WARNINGS};-fPIC;-ffp-contract=off;-fno-math-errno>")
endfunction()
