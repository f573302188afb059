#include <cmath>

#include "svo/io/vox/vox_file.hpp"

namespace voxstage::vox {
namespace {

// MagicaVoxel does not publish its units. These put a plain lamp at twice the sky's radiance, and let a
// pane one cell thick show its colour.
constexpr double kFullEmission = 2;
constexpr double kGainPerPower = 4;
constexpr double kMaxPower = 4;
constexpr double kDensityScale = 10;
constexpr double kPlainGlassDensity = 0.25;

/// The sliders of MagicaVoxel's material panel.
struct Sliders {
    double metal = 0;
    double transparency = 0;
    double emit = 0;
    double power = 0;
    double roughness = 0;
    double ior = 1.3;
    double density = kPlainGlassDensity;
};

float within(double value, double low, double high) {
    return static_cast<float>(std::fmin(std::fmax(value, low), high));
}

Material to_material(const Sliders& sliders) {
    Material material;
    const double gain = std::pow(kGainPerPower, within(sliders.power, 0, kMaxPower));
    material.emission = static_cast<float>(kFullEmission * within(sliders.emit, 0, 1) * gain);
    if (sliders.transparency > 0 && sliders.transparency >= sliders.metal) {
        material.kind = MaterialKind::glass;
        material.weight = within(sliders.transparency, 0, 1);
        material.roughness = within(sliders.roughness, 0, 1);
        material.ior = within(sliders.ior, 1, 3);
        material.density = within(sliders.density, 0, kDensityScale);
    } else if (sliders.metal > 0) {
        material.kind = MaterialKind::metal;
        material.weight = within(sliders.metal, 0, 1);
        material.roughness = within(sliders.roughness, 0, 1);
    }
    return material;
}

/// A cloud is glass without a surface. Its kind says whether it scatters light, absorbs it or glows.
Material parse_cloud(const Dict& properties) {
    constexpr double kUsualDensity = 0.05;
    const std::string_view kind =
        properties.text(properties.text("_media_type").empty() ? "_media" : "_media_type");
    const float density = within(kDensityScale * properties.number("_d", kUsualDensity), 0, kDensityScale);
    Material cloud{.kind = MaterialKind::glass, .ior = 1};
    (kind == "1" || kind == "3" || kind == "_scatter" || kind == "_sss" ? cloud.scattering : cloud.density) =
        density;
    if (kind == "2" || kind == "_emit")
        cloud.emission =
            to_material({.emit = properties.number("_emit", 0.5), .power = properties.number("_flux")})
                .emission;
    return cloud;
}

}  // namespace

std::array<Material, 256> with_clouds_joined(std::array<Material, 256> materials) {
    for (Material& cloud : materials) {
        const auto is_alike = [&](const Material& other) {
            return other.scattering < 2 * cloud.scattering && cloud.scattering < 2 * other.scattering;
        };
        if (cloud.scattering > 0) cloud = *std::ranges::find_if(materials, is_alike);
    }
    return materials;
}

Material parse_material(const Dict& properties) {
    // A slider keeps its value when the type changes, so the type says which sliders apply. Until 0.99.5 the
    // main one of every type was "_weight".
    const std::string_view type = properties.text("_type");
    if (type == "_media") return parse_cloud(properties);
    const bool blend = type == "_blend";
    const double weight = blend ? 0 : properties.number("_weight");
    Sliders sliders;
    if (blend || type == "_metal") sliders.metal = properties.number("_metal", weight);
    if (blend || type == "_emit") sliders.emit = properties.number("_emit", weight);
    if (blend || type == "_glass") {
        sliders.transparency = properties.number("_trans", properties.number("_alpha", weight));
    }
    sliders.power = properties.number("_flux");
    sliders.roughness = properties.number("_rough");
    sliders.ior = properties.number("_ri", 1 + properties.number("_ior", sliders.ior - 1));
    sliders.density =
        kDensityScale *
        properties.number("_d", (kPlainGlassDensity + properties.number("_att")) / kDensityScale);
    return to_material(sliders);
}

Properties describe_material(const Material& material) {
    const bool emits = material.emission > 0;
    Properties properties{{"_type", emits ? "_emit" : "_diffuse"}};
    const auto add = [&](std::string_view key, double value) {
        properties.emplace_back(key, fmt::format("{:.9g}", value));
    };
    if (material.scattering > 0) {
        properties = {{"_type", "_media"}, {"_media", "1"}, {"_media_type", "_scatter"}};
        add("_d", material.scattering / kDensityScale);
    } else if (material.kind == MaterialKind::metal) {
        properties.front().second = emits ? "_blend" : "_metal";
        add("_metal", material.weight);
    } else if (material.kind == MaterialKind::glass) {
        properties.front().second = emits ? "_blend" : "_glass";
        add("_alpha", material.weight);
        add("_trans", material.weight);
        add("_ior", material.ior - 1);
        add("_ri", material.ior);
        add("_d", material.density / kDensityScale);
    }
    add("_rough", material.roughness);
    if (emits) {
        const double gain = material.emission / kFullEmission;
        const double power = within(std::ceil(std::log2(gain) / std::log2(kGainPerPower)), 0, kMaxPower);
        add("_emit", within(gain / std::pow(kGainPerPower, power), 0, 1));
        add("_flux", power);
    }
    return properties;
}

Material parse_old_material(ByteReader& chunk) {
    enum Type { diffuse, metal, glass, emissive };
    enum Property { plastic, roughness, specular, ior, attenuation, power, count };
    const auto type = chunk.read<std::int32_t>();
    const auto weight = chunk.read<float>();
    const auto present = chunk.read<std::uint32_t>();
    std::array<double, count> values{};
    for (int bit = 0; bit < count; ++bit) {
        if (((present >> bit) & 1) != 0) values[bit] = chunk.read<float>();
    }
    return to_material({.metal = type == metal ? weight : 0,
                        .transparency = type == glass ? weight : 0,
                        .emit = type == emissive ? weight : 0,
                        .power = values[power],
                        .roughness = values[roughness],
                        .ior = 1 + values[ior],
                        .density = kPlainGlassDensity + values[attenuation]});
}

}  // namespace voxstage::vox
