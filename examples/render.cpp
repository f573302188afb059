// Path traces a scene, or one that it builds from cells, and times each sample.
//
//     render IMAGE.png TIMING.csv [SCENE]

#include <cmath>
#include <iostream>
#include <vector>

#include <voxstage/voxstage.hpp>

/// Ripples around a golden crest.
voxstage::Scene ripples() {
    const std::vector<voxstage::Material> materials{
        {}, {.kind = voxstage::MaterialKind::metal, .roughness = 0.3F}};
    const voxstage::Attribute teal{60, 160, 150, 0};
    const voxstage::Attribute gold{255, 200, 90, 1};
    std::vector<voxstage::Voxel> voxels;
    for (int y = -64; y < 64; ++y) {
        for (int x = -64; x < 64; ++x) {
            const double radius = std::hypot(x + 0.5, y + 0.5);
            const double height = 12 + 40 * std::sin(radius / 4) / (radius / 4);
            for (int z = 0; z < height; ++z) voxels.push_back({{x, y, z}, z < 22 ? teal : gold});
        }
    }
    return voxstage::Scene::from_voxels(voxels, materials);
}

int main(int argc, char** argv) try {
    if (argc < 3 || argc > 4) throw voxstage::UsageError("usage: render IMAGE.png TIMING.csv [SCENE]");
    const voxstage::Scene scene = argc == 4 ? voxstage::Scene::load(argv[3]) : ripples();

    voxstage::RenderSettings settings{.size = {640, 480}, .shading = voxstage::Shading::path};
    settings.camera = scene.overview(settings.size);

    voxstage::Renderer renderer(scene);
    std::vector<voxstage::FrameProfile> frames;
    while (renderer.samples() < 16) renderer.add_sample(settings, &frames.emplace_back());

    std::vector<voxstage::Rgba8> pixels(settings.size.x * settings.size.y);
    renderer.read_pixels(pixels, {.denoise = true});
    voxstage::write_png(argv[1], settings.size, pixels);
    voxstage::write_timing(argv[2], frames);
    std::cout << scene.voxel_count() << " voxels, " << frames.back().wall_ms() << " ms a sample on "
              << renderer.backend().device << '\n';
} catch (const std::exception& error) {
    std::cerr << "render: " << error.what() << '\n';
    return 1;
}
