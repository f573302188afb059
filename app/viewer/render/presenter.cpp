#include "app/viewer/render/presenter.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/viewer/window/embedded.hpp"
#include "svo/util/error.hpp"

namespace voxstage::viewer {
namespace {

void attach_shader(GLuint program, GLenum kind, std::string_view source) {
    const GLuint shader = glCreateShader(kind);
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint link_program() {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, embedded::present_vert);
    attach_shader(program, GL_FRAGMENT_SHADER, embedded::present_frag);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 1024> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw failure("OpenGL refused the viewer's shaders: {}", log.data());
    }
    return program;
}

}  // namespace

Presenter::Presenter() : program_(link_program()) {
    glGenVertexArrays(1, &vertex_array_);
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    // Nearest keeps the edges of voxels crisp, and costs a software rasteriser least.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    upload({.size = {1, 1}, .pixels = {{24, 26, 32, 255}}});
}

Presenter::~Presenter() {
    glDeleteTextures(1, &texture_);
    glDeleteVertexArrays(1, &vertex_array_);
    glDeleteProgram(program_);
}

void Presenter::bind_texture(glm::ivec2 size) {
    glBindTexture(GL_TEXTURE_2D, texture_);
    if (std::exchange(texture_size_, size) != size) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    }
}

void Presenter::upload(const Image& image) {
    bind_texture(image.size);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.size.x, image.size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.data());
}

void Presenter::copy_from(unsigned buffer, glm::ivec2 size) {
    bind_texture(size);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);  // Or ImGui's font would be read from it.
}

void Presenter::draw(glm::ivec2 window_pixels) const {
    glViewport(0, 0, window_pixels.x, window_pixels.y);
    glUseProgram(program_);
    glBindVertexArray(vertex_array_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

Image Presenter::read_picture() const {
    Image image;
    image.resize(texture_size_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    return image;
}

Image Presenter::read_window(glm::ivec2 window_pixels) {
    const int width = window_pixels.x;
    const int height = window_pixels.y;
    Image image;
    image.resize(window_pixels);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    const auto row = [&](int y) { return image.pixels.begin() + y * width; };
    for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
    for (Rgba8& pixel : image.pixels) pixel.a = 255;
    return image;
}

}  // namespace voxstage::viewer
