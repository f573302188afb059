add_executable(voxstage-build-bench build_bench.cpp)
voxstage_sources(voxstage-build-bench)
target_link_libraries(voxstage-build-bench PRIVATE voxstage_io)

add_executable(voxstage-edit-bench edit_bench.cpp)
voxstage_sources(voxstage-edit-bench)
target_link_libraries(voxstage-edit-bench PRIVATE voxstage_api)

if(TARGET voxstage_app)
    add_executable(voxstage-flight-bench flight_bench.cpp)
    voxstage_sources(voxstage-flight-bench)
    target_link_libraries(voxstage-flight-bench PRIVATE voxstage_app)
endif()

add_executable(voxstage-array-bench array_bench.cpp)
voxstage_sources(voxstage-array-bench)
target_link_libraries(voxstage-array-bench PRIVATE voxstage_api $<$<BOOL:${VOXSTAGE_HAS_CUDA}>:CUDA::cudart_static>)
target_compile_definitions(voxstage-array-bench PRIVATE VOXSTAGE_HAS_CUDA=$<BOOL:${VOXSTAGE_HAS_CUDA}>)

pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
add_executable(voxstage-load-bench load_bench.cpp)
voxstage_sources(voxstage-load-bench)
target_link_libraries(voxstage-load-bench PRIVATE voxstage_io PkgConfig::STB)

find_package(CLI11 REQUIRED)
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 takes long to optimise.
add_executable(voxstage-bench main.cpp options.cpp workload.cpp measure.cpp report.cpp ray_method.cpp
                              sample_method.cpp cpu_methods.cpp gpu_methods.cpp)
voxstage_sources(voxstage-bench)
target_link_libraries(voxstage-bench PRIVATE voxstage_api CLI11::CLI11
                      $<$<BOOL:${VOXSTAGE_HAS_CUDA}>:CUDA::cudart_static>)
target_compile_definitions(voxstage-bench PRIVATE VOXSTAGE_HAS_CUDA=$<BOOL:${VOXSTAGE_HAS_CUDA}>)

if(VOXSTAGE_NANOVDB)
    target_sources(voxstage-bench PRIVATE nanovdb_grid.cpp cpu_nanovdb.cpp
                                          $<$<BOOL:${VOXSTAGE_HAS_CUDA}>:gpu_nanovdb.cu>)
    # A peer does without our rule against contraction. NanoVDB reads its masks through narrower pointers.
    set_source_files_properties(cpu_nanovdb.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
    set_source_files_properties(nanovdb_grid.cpp PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)
    target_include_directories(voxstage-bench SYSTEM PRIVATE ${NANOVDB_INCLUDE_DIR})
    target_compile_definitions(voxstage-bench PRIVATE VOXSTAGE_NANOVDB)
endif()

if(VOXSTAGE_EMBREE)
    target_sources(voxstage-bench PRIVATE cpu_embree.cpp merged_quads.cpp)
    target_link_libraries(voxstage-bench PRIVATE embree)
    target_compile_definitions(voxstage-bench PRIVATE VOXSTAGE_EMBREE=${embree_VERSION_MAJOR})
endif()

foreach(target voxstage-bench voxstage-load-bench)
    target_compile_definitions(${target} PRIVATE VOXSTAGE_CORPUS="${PROJECT_SOURCE_DIR}/../shared/corpus")
endforeach()
