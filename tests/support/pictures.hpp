#pragma once

#include <memory>
#include <string>
#include <vector>

#include "svo/build/builder.hpp"
#include "svo/render/film/accumulator.hpp"

namespace voxstage::test {

/// A scene made of boxes. Later ones paint over earlier ones.
class Blocks {
public:
    /// Fills the cells [low, high).
    Blocks& add(glm::ivec3 low, glm::ivec3 high, glm::ivec3 colour = glm::ivec3(255), Material material = {});
    std::shared_ptr<const SceneData> build() const;

private:
    std::vector<Voxel> voxels_;
    std::vector<Material> materials_;
};

/// A small yard with every kind of material: matte, rough and polished metal, clear and frosted glass, a
/// pond, and lamps in the air and under water.
std::shared_ptr<const SceneData> material_scene();

/// A 48x32 view of it.
RenderSettings material_view(Shading shading);

/// A small environment with a bright patch.
std::shared_ptr<const Environment> patchy_environment();

/// Renders afresh, and returns linear pixels.
std::vector<glm::vec4> render(Accumulator& renderer, const RenderSettings& settings, int samples,
                              const DevelopSettings& develop = {});

glm::vec4 mean_of(const std::vector<glm::vec4>& pixels);

/// Renders each side with 16 seeds of `samples` samples, and t-tests each channel of the whole picture and of
/// each block of 8x8 pixels. Returns the first difference that their noise cannot explain, or nothing.
std::string compare_pictures(Accumulator& first, RenderSettings first_settings, Accumulator& second,
                             RenderSettings second_settings, int samples,
                             const DevelopSettings& develop = {});

/// Does that for material_scene() in every shading but the heat maps, and with every option of the picture.
std::string compare_backends(Backend& first, Backend& second);

}  // namespace voxstage::test
