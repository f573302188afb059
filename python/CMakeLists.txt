find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
set(Python_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

# The module holds the library and the CUDA runtime, and shows neither to a process that has its own.
set(package ${CMAKE_CURRENT_BINARY_DIR}/voxstage)
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(voxstage_python NOMINSIZE NB_SUPPRESS_WARNINGS)
voxstage_sources(voxstage_python .)
target_link_libraries(voxstage_python PRIVATE voxstage_api)
target_link_options(voxstage_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_definitions(voxstage_python PRIVATE VOXSTAGE_VERSION="${PROJECT_VERSION}")
set_target_properties(voxstage_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ${VOXSTAGE_UNITY}
    INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $ORIGIN)
install(TARGETS voxstage_python LIBRARY DESTINATION voxstage COMPONENT python EXCLUDE_FROM_ALL)
voxstage_install_laszip(DESTINATION voxstage COMPONENT python EXCLUDE_FROM_ALL)

if(VOXSTAGE_OPENVDB)
    set(vdb ${PROJECT_SOURCE_DIR}/svo/io/volume/vdb)
    add_library(voxstage_vdb MODULE ${vdb}/plugin.cpp)
    voxstage_sources(voxstage_vdb)
    target_link_libraries(voxstage_vdb PRIVATE voxstage_io)
    target_link_options(voxstage_vdb PRIVATE LINKER:--as-needed)
    set_target_properties(voxstage_vdb PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS voxstage_vdb LIBRARY DESTINATION voxstage COMPONENT python EXCLUDE_FROM_ALL)
    target_sources(voxstage_python PRIVATE ${vdb}/on_demand.cpp)
    add_dependencies(voxstage_python voxstage_vdb)
endif()

# So that this build folder will do on PYTHONPATH.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/voxstage voxstage/*.py)
foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/voxstage/${file} ${package}/${file} SYMBOLIC)
endforeach()
