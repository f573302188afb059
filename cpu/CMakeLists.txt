add_library(voxstage_cpu STATIC)
voxstage_sources(voxstage_cpu . compaction simd warp_model)
target_link_libraries(voxstage_cpu PUBLIC voxstage_svo)

set_source_files_properties(simd/vector_targets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It includes itself.
if(VOXSTAGE_HIGHWAY)
    target_link_libraries(voxstage_cpu PRIVATE hwy::hwy)
else()
    set_source_files_properties(simd/vector_targets.cpp PROPERTIES HEADER_FILE_ONLY ON)
    target_sources(voxstage_cpu PRIVATE without_highway/vector_targets.cpp)
endif()

# For simd/stage_loop.hpp: a vector takes both sides of a branch. No result changes.
set_source_files_properties(cpu_backend.cpp warp_model/frame_model.cpp PROPERTIES COMPILE_OPTIONS
    "-fopenmp-simd;-fno-trapping-math;$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>")
