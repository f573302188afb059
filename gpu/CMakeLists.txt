add_library(voxstage_gpu STATIC)
target_link_libraries(voxstage_gpu PUBLIC voxstage_cpu)

if(VOXSTAGE_HAS_CUDA)
    voxstage_sources(voxstage_gpu cuda profile schedule trace)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
    set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # They take long enough apart.
    target_sources(voxstage_gpu PRIVATE gpu_backend.cpp ${kernels})
    target_compile_options(voxstage_gpu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
    target_link_libraries(voxstage_gpu PRIVATE CUDA::cudart_static CUDA::nvtx3)
else()
    voxstage_sources(voxstage_gpu)
    target_sources(voxstage_gpu PRIVATE without_cuda.cpp build/without_cuda.cpp)
endif()
