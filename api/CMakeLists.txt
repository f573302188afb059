add_library(voxstage_api STATIC)
voxstage_sources(voxstage_api .)
target_link_libraries(voxstage_api PUBLIC voxstage_gpu voxstage_io)

# The shared library holds all our code and the CUDA runtime, so its users need neither our dependencies' headers
# nor the toolkit. Our own program links the same archives directly.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(voxstage_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(voxstage::voxstage ALIAS voxstage_library)
set(archives voxstage_api,voxstage_gpu,voxstage_cpu,voxstage_io,voxstage_svo)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(voxstage_library PROPERTIES
    OUTPUT_NAME voxstage EXPORT_NAME voxstage LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${archives} LINK_DEPENDS ${exports})
target_link_libraries(voxstage_library PUBLIC glm::glm PRIVATE voxstage_api)
target_link_options(voxstage_library PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
target_compile_features(voxstage_library PUBLIC cxx_std_20)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/voxstage/*.hpp)
target_sources(voxstage_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
# A user's kernels need these for GLM as much as ours do.
target_compile_options(voxstage_library INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${VOXSTAGE_NVCC_FOR_GLM}>")
