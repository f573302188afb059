# Enables CUDA where there is an nvcc, and sets VOXSTAGE_HAS_CUDA.

# GLM miscompiles silently without relaxed constexpr, and 20012 is its harmless __host__ on defaulted members.
set(VOXSTAGE_NVCC_FOR_GLM --expt-relaxed-constexpr -diag-suppress=20012)

set(VOXSTAGE_HAS_CUDA OFF)
if(VOXSTAGE_CUDA)
    include(CheckLanguage)
    if(NOT CMAKE_CUDA_COMPILER)
        unset(CMAKE_CUDA_COMPILER CACHE) # check_language caches a failure, but nvcc may have come since.
        unset(CMAKE_CUDA_COMPILER)
    endif()
    check_language(CUDA)
endif()
# An nvcc that runs may still be too old for us, or for this machine's C++ library.
if(VOXSTAGE_CUDA AND CMAKE_CUDA_COMPILER AND NOT CMAKE_CUDA_COMPILER STREQUAL "${VOXSTAGE_PROBED_NVCC}")
    separate_arguments(probe_flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    if(CMAKE_CUDA_HOST_COMPILER OR DEFINED ENV{CUDAHOSTCXX})
        set(host_compilers $ENV{CUDAHOSTCXX} ${CMAKE_CUDA_HOST_COMPILER})
        list(POP_FRONT host_compilers host_compiler)
        list(APPEND probe_flags -ccbin ${host_compiler})
    endif()
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} ${probe_flags} -std=c++20 --expt-relaxed-constexpr -arch=sm_75
                            ${CMAKE_CURRENT_LIST_DIR}/probe.cu -o ${PROJECT_BINARY_DIR}/cuda-probe
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_FILE ${PROJECT_BINARY_DIR}/cuda-probe.log)
    string(COMPARE EQUAL "${status}" 0 nvcc_works)
    voxstage_needs(VOXSTAGE_CUDA "Only the CPU backend will be available."
                   nvcc_works "a working nvcc (${PROJECT_BINARY_DIR}/cuda-probe.log has this one's errors)")
    if(nvcc_works)
        set(VOXSTAGE_PROBED_NVCC ${CMAKE_CUDA_COMPILER} CACHE INTERNAL "")
    endif()
endif()
if(NOT VOXSTAGE_CUDA OR NOT CMAKE_CUDA_COMPILER)
    message(STATUS "Building without CUDA: only the CPU backend will be available")
    return()
endif()

# Enabling CUDA caches nvcc's own default where no architecture was chosen, which is then no choice of the user's.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(none_chosen ON)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(VOXSTAGE_HAS_CUDA ON)

# Turing to Blackwell, and PTX for what comes later. Blackwell needs CUDA 12.8.
set(every_architecture 75-real 80-real 86-real 89-real 90)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    set(every_architecture 75-real 80-real 86-real 89-real 90-real 100-real 120)
endif()
if(none_chosen)
    set(CMAKE_CUDA_ARCHITECTURES ${every_architecture} CACHE STRING "CUDA architectures" FORCE)
endif()
# A project that includes us may have older ones, such as CUDA 12's default, which the kernels do not compile for.
list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^([3-6][0-9]|7[0-4])(-.*)?$|^all")
if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${every_architecture})
endif()

# CMake 3.25.1 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# The walk's positions are denormals, which must not be flushed. Contraction would differ from kernel to kernel,
# and make a picture depend on its schedule.
set(cuda_flags ${VOXSTAGE_NVCC_FOR_GLM} -ftz=false -fmad=false -lineinfo -Xcompiler=-fPIC,-Wall,-Wextra,-ffp-contract=off
               $<$<BOOL:${VOXSTAGE_WERROR}>:-Werror=all-warnings>)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
