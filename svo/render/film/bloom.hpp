#pragma once

#include "svo/render/film/picture.hpp"

// Bloom: the light above white is halved in size again and again, and the levels are then summed on the way
// back up. Each is twice as wide a blur as the last.
namespace voxstage {

struct BloomLevel {
    Quad* texels = nullptr;
    glm::ivec2 size{0};

    std::uint32_t count() const { return size.x * size.y; }
    BloomLevel halved() const { return {texels + count(), (size + 1) / 2}; }

    SVO_HOST_DEVICE glm::ivec2 texel(std::uint32_t i) const { return {i % size.x, i / size.x}; }
    SVO_HOST_DEVICE std::uint32_t index(glm::ivec2 texel) const {
        texel = glm::clamp(texel, glm::ivec2(0), size - 1);
        return texel.y * size.x + texel.x;
    }

    /// Under a texel of the level that is twice as large.
    SVO_HOST_DEVICE glm::vec3 enlarged(glm::ivec2 finer) const {
        const glm::ivec2 own = finer / 2;
        const glm::ivec2 other = own + (finer % 2) * 2 - 1;
        return (texels[index(own)].xyz * 9.0F +
                (texels[index({other.x, own.y})].xyz + texels[index({own.x, other.y})].xyz) * 3.0F +
                texels[index(other)].xyz) *
               (1.0F / 16);
    }
};

struct ShrinkBloom {
    DevelopJob job;
    Picture picture;
    float gain;
    BloomLevel from;  // Without texels, it is the picture.
    BloomLevel to;

    SVO_HOST_DEVICE glm::vec3 source(std::uint32_t i) const {
        constexpr float kBrightest = 48;  // Or the sun and a stray sample would fill the picture.
        if (from.texels != nullptr) return from.texels[i].xyz;
        const glm::vec3 light = picture.at(job, i).xyz * gain;
        return peak(light) > 1 ? light * ((glm::min(peak(light), +kBrightest) - 1) / peak(light))
                               : glm::vec3(0);
    }

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        glm::vec3 sum(0);
        for (int tap = 0; tap < 16; ++tap) {
            const glm::ivec2 offset(tap % 4, tap / 4);
            const float weight = (offset.x % 3 == 0 ? 1.0F : 3.0F) * (offset.y % 3 == 0 ? 1.0F : 3.0F);
            sum += source(from.index(2 * to.texel(i) + offset - 1)) * weight;
        }
        to.texels[i] = {sum * (1.0F / 64), 0};
    }
};

struct SpreadBloom {
    BloomLevel from;
    BloomLevel to;
    float own_share;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        to.texels[i].xyz = glm::mix(from.enlarged(to.texel(i)), to.texels[i].xyz, own_share);
    }
};

}  // namespace voxstage
