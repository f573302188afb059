if(NOT TARGET voxstage_viewer)
    return()
endif()

voxstage_test(viewer voxstage_viewer)

# Its definitions take the place of those in voxstage_gpu.
add_executable(viewer-stand-in)
voxstage_sources(viewer-stand-in stand_in)
target_sources(viewer-stand-in PRIVATE ${PROJECT_SOURCE_DIR}/gpu/build/without_cuda.cpp)
target_link_libraries(viewer-stand-in PRIVATE voxstage_viewer voxstage_viewer_generated)

function(window_test program)
    foreach(name IN LISTS ARGN)
        add_test(NAME "window: ${name}"
            COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:${program}> ${name})
        set_tests_properties("window: ${name}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()
endfunction()

window_test(voxstage frames flying loading looks world pictures settings keyboard names editing questions animation)
window_test(viewer-stand-in interop copying ring latency soak)

add_test(NAME "window: wayland" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/wayland_test.sh $<TARGET_FILE:voxstage>)
set_tests_properties("window: wayland" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
