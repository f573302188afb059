add_library(voxstage_gpu STATIC)
voxstage_sources(voxstage_gpu)
target_link_libraries(voxstage_gpu PUBLIC voxstage_cpu)
target_sources(voxstage_gpu PRIVATE without_cuda.cpp)
