find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

add_library(voxstage_svo STATIC)
voxstage_sources(voxstage_svo util tree scene build build/builtin build/edit trace schedule
                              render render/camera render/light render/film)
target_include_directories(voxstage_svo PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(voxstage_svo PUBLIC fmt::fmt glm::glm PRIVATE TBB::tbb)

add_subdirectory(io)
