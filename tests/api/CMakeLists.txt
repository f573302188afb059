# Through the shared library, so that a missing export shows. Like any user, it has a CUDA runtime of its own.
voxstage_test(api voxstage::voxstage)
target_compile_definitions(test-api PRIVATE VOXSTAGE_OPENVDB=$<BOOL:${VOXSTAGE_OPENVDB}>)
if(VOXSTAGE_HAS_CUDA)
    target_sources(test-api PRIVATE cuda/builder_test.cpp cuda/device_array_test.cpp cuda/stream_test.cpp)
    target_link_libraries(test-api PRIVATE CUDA::cudart_static)
endif()
