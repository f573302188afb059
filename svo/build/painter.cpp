#include "svo/build/painter.hpp"

#include "svo/build/voxelizer.hpp"

namespace voxstage {
namespace {

glm::vec4 tinted(glm::vec4 colour, Rgba tint) {
    return colour * glm::vec4(tint) / 255.0F;
}

}  // namespace

Painter::Painter(const Mesh& mesh, std::size_t triangle)
    : surface_(mesh.surfaces[mesh.triangles[triangle].surface]) {
    const auto lay = [&](const TextureMap& map, Layer& layer) {
        if (!map.texture || map.texture->damaged()) return;
        layer.map = &map;
        for (int i = 0; i < 3; ++i)
            layer.uvs[i] = map.transform * glm::vec3(mesh.uvs[mesh.triangle_uvs[triangle][i]], 1);
    };
    if (triangle < mesh.triangle_uvs.size() && mesh.triangle_uvs[triangle][0] != kNoUv) {
        lay(surface_.colour_map, colour_);
        lay(surface_.opacity_map, opacity_);
    }
    for (int i = 0; i < 3; ++i) {
        glm::vec4& colour = colours_[i] = surface_.colour;
        if (!mesh.colours.empty())
            colour = tinted(colour, mesh.colours[mesh.triangles[triangle].vertices[i]]);
        if (!mesh.triangle_colours.empty()) colour = tinted(colour, mesh.triangle_colours[triangle]);
        if (colour_.map != nullptr && surface_.texture_alone) colour = {255, 255, 255, colour.a};
    }
    const bool textured = colour_.map != nullptr || opacity_.map != nullptr;
    uniform_ = !textured && colours_[0] == colours_[1] && colours_[0] == colours_[2];
    if (!uniform_) prepare_interpolation(corners_of(mesh, mesh.triangles[triangle]));
}

void Painter::prepare_interpolation(const Corners& corners) {
    const auto& [a, b, c] = corners;
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const double squared = glm::dot(normal, normal);
    if (squared < 1e-20) return;  // A triangle without area uses its first vertex.
    origin_ = a;
    towards_second_ = glm::cross(c - a, normal) / squared;
    towards_third_ = glm::cross(normal, b - a) / squared;

    for (Layer* layer : {&colour_, &opacity_}) {
        if (layer->map == nullptr) continue;
        const glm::dvec2 u = layer->uvs[1] - layer->uvs[0];
        const glm::dvec2 v = layer->uvs[2] - layer->uvs[0];
        // A cell wider than the triangle must not blend in the other islands of an atlas.
        const double uv_area = std::abs(u.x * v.y - u.y * v.x) / std::max(std::sqrt(squared), 1.0);
        layer->level = layer->map->texture->level_for(uv_area);
    }
}

void Painter::request_texels() const {
    for (const Layer* layer : {&colour_, &opacity_}) {
        if (layer->map != nullptr) layer->map->texture->request(layer->uvs, layer->level, layer->map->wrap);
    }
}

glm::dvec3 Painter::barycentric(glm::dvec3 point) const {
    const double second = glm::dot(point - origin_, towards_second_);
    const double third = glm::dot(point - origin_, towards_third_);
    return {1 - second - third, second, third};
}

bool Painter::covers(glm::dvec3 point) const {
    const glm::dvec3 weights = barycentric(point);
    return std::min({weights.x, weights.y, weights.z}) >= 0;
}

Rgba Painter::sample(const Layer& layer, glm::vec3 weights) const {
    const Texture& texture = *layer.map->texture;
    const glm::vec2 uv = weights.x * layer.uvs[0] + weights.y * layer.uvs[1] + weights.z * layer.uvs[2];
    Rgba texel = texture.sample(uv, layer.level, layer.map->wrap);
    // A leaf's edge is there or not, and is never glass.
    if (surface_.blends && !texture.translucent()) texel.a = texel.a < 128 ? 0 : 255;
    return texel;
}

std::optional<Rgba> Painter::at(glm::dvec3 point) const {
    glm::vec3 weights = glm::max(barycentric(point), 0.0);
    weights /= weights.x + weights.y + weights.z;

    glm::vec4 colour = weights.x * colours_[0] + weights.y * colours_[1] + weights.z * colours_[2];
    if (colour_.map != nullptr) colour = tinted(colour, sample(colour_, weights));
    if (opacity_.map != nullptr) colour.a = tinted(colour, sample(opacity_, weights)).a;
    if (colour.a < surface_.alpha_cutoff) return std::nullopt;
    return Rgba(colour + 0.5F);
}

}  // namespace voxstage
