find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${VOXSTAGE_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c)
add_library(voxstage_viewer_generated STATIC ${glad}/src/gl.c)
target_include_directories(voxstage_viewer_generated SYSTEM PUBLIC ${glad}/include)
target_include_directories(voxstage_viewer_generated PRIVATE ${PROJECT_SOURCE_DIR})

function(voxstage_embed name file)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
    add_custom_command(OUTPUT ${name}.cpp DEPENDS ${file} ${script}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${name}.cpp -P ${script})
    target_sources(voxstage_viewer_generated PRIVATE ${name}.cpp)
endfunction()

voxstage_embed(regular_font ${VOXSTAGE_FONT_FOLDER}/Roboto-Regular.ttf)
voxstage_embed(medium_font ${VOXSTAGE_FONT_FOLDER}/Roboto-Medium.ttf)
voxstage_embed(present_vert ${PROJECT_SOURCE_DIR}/shaders/present.vert)
voxstage_embed(present_frag ${PROJECT_SOURCE_DIR}/shaders/present.frag)

add_library(voxstage_viewer STATIC)
voxstage_sources(voxstage_viewer . document edit input measure output panels render settings ui window)
target_compile_definitions(voxstage_viewer PRIVATE GLFW_INCLUDE_NONE)
# Nothing here is hot, and this builds much faster.
target_compile_options(voxstage_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(voxstage_viewer PUBLIC voxstage_app
    PRIVATE voxstage_viewer_generated imgui::imgui glfw nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(voxstage_viewer INTERFACE LINKER:--wrap=glfwCreateStandardCursor) # See window/wayland.cpp.
