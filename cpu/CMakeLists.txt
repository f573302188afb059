add_library(voxstage_cpu STATIC)
voxstage_sources(voxstage_cpu . staging)
target_link_libraries(voxstage_cpu PUBLIC voxstage_svo)
