find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(TBB REQUIRED)
set(Python_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

# The module holds the library and the CUDA runtime, and shows neither to a process that has its own.
set(package ${CMAKE_CURRENT_BINARY_DIR}/voxstage)
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(voxstage_python NOMINSIZE NB_SUPPRESS_WARNINGS)
voxstage_sources(voxstage_python .)
target_link_libraries(voxstage_python PRIVATE voxstage_api TBB::tbb)
target_link_options(voxstage_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_definitions(voxstage_python PRIVATE VOXSTAGE_VERSION="${PROJECT_VERSION}")
set_target_properties(voxstage_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ${VOXSTAGE_UNITY}
    INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $ORIGIN)
install(TARGETS voxstage_python LIBRARY DESTINATION voxstage COMPONENT python EXCLUDE_FROM_ALL)
voxstage_install_laszip(DESTINATION voxstage COMPONENT python EXCLUDE_FROM_ALL)

# So that this build folder will do on PYTHONPATH.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/voxstage voxstage/*.py)
foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/voxstage/${file} ${package}/${file} SYMBOLIC)
endforeach()
