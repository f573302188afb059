find_package(hwy REQUIRED)

add_library(voxstage_cpu STATIC)
voxstage_sources(voxstage_cpu . model simd staging)
target_link_libraries(voxstage_cpu PUBLIC voxstage_svo PRIVATE hwy::hwy)
