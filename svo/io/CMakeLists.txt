add_library(voxstage_io STATIC)
voxstage_sources(voxstage_io .)
target_link_libraries(voxstage_io PUBLIC voxstage_svo)
