#include "svo/io/mesh/gltf_material.hpp"

#include "svo/io/mesh/vertices.hpp"
#include "svo/scene/colour.hpp"

namespace voxstage::gltf {
namespace {

Wrap wrap_of(const Json& mode) {
    constexpr int kClampToEdge = 33071;
    constexpr int kMirroredRepeat = 33648;
    if (mode == kClampToEdge) return Wrap::clamp;
    return mode == kMirroredRepeat ? Wrap::mirror : Wrap::repeat;
}

/// Scales, turns and moves, as KHR_texture_transform says, and then flips v, which in glTF runs down.
glm::mat3x2 uv_transform(const Json& transform) {
    const glm::dvec2 offset = numbers(member(transform, "offset"), glm::dvec4(0));
    const glm::dvec2 scale = numbers(member(transform, "scale"), glm::dvec4(1));
    const double angle = number(member(transform, "rotation"), 0);
    return glm::dmat3x2(scale.x * glm::dvec2(std::cos(angle), std::sin(angle)),
                        scale.y * glm::dvec2(std::sin(angle), -std::cos(angle)),
                        glm::dvec2(offset.x, 1 - offset.y));
}

}  // namespace

glm::vec4 encoded_colour(glm::dvec4 linear) {
    const glm::vec3 clamped(unit_clamped(linear.r), unit_clamped(linear.g), unit_clamped(linear.b));
    return glm::vec4(linear_to_srgb(clamped), unit_clamped(linear.a)) * 255.0F;
}

Materials::Look Materials::look(const Json& index, bool painted) {
    const Json& material = index.is_null() ? index : document_.item("materials", index);
    const Json& metallic = member(material, "pbrMetallicRoughness");
    const Json& glossy = extension(material, "KHR_materials_pbrSpecularGlossiness");
    const Json& transmission = extension(material, "KHR_materials_transmission");
    for (const Json* owner : {&material, &metallic, &glossy, &transmission}) {
        for (const char* name :
             {"normalTexture", "occlusionTexture", "emissiveTexture", "metallicRoughnessTexture",
              "specularGlossinessTexture", "transmissionTexture"}) {
            if (owner->contains(name)) file_.leave_out(name);
        }
    }

    Look look;
    MeshSurface& surface = look.surface;
    const bool is_glossy = !glossy.is_null();
    surface.colour = encoded_colour(numbers(
        is_glossy ? member(glossy, "diffuseFactor") : member(metallic, "baseColorFactor"), glm::dvec4(1)));
    add_texture(is_glossy ? member(glossy, "diffuseTexture") : member(metallic, "baseColorTexture"), look);

    const Json& mode = member(material, "alphaMode");
    surface.blends = mode == "BLEND";
    if (surface.blends) surface.alpha_cutoff = 1;
    if (mode == "MASK")
        surface.alpha_cutoff =
            255 * static_cast<float>(std::clamp(number(member(material, "alphaCutoff"), 0.5), 0.0, 2.0));

    if (const float share = unit_clamped(number(member(transmission, "transmissionFactor"), 0)); share > 0) {
        surface.material.kind = MaterialKind::glass;
        surface.material.weight = share;
    }
    const double ior = number(member(extension(material, "KHR_materials_ior"), "ior"), 0);
    const bool refracts = surface.material.kind == MaterialKind::glass || surface.blends;
    if (refracts && ior >= 1 && ior < 10) surface.material.ior = static_cast<float>(ior);

    // With a texture, the factor is mostly white, and would light the whole surface.
    if (!material.contains("emissiveTexture")) {
        const double strength =
            number(member(extension(material, "KHR_materials_emissive_strength"), "emissiveStrength"), 1);
        const glm::dvec3 glow = strength * numbers(member(material, "emissiveFactor"), glm::dvec4(0));
        if (!add_glow(surface, glow, painted || surface.colour_map.texture, true))
            file_.leave_out(kHueOfGlow);
    }
    return look;
}

void Materials::add_texture(const Json& use, Look& look) {
    if (use.is_null()) return;
    const Json& texture = document_.item("textures", use.at("index"));
    const Json& transform = extension(use, "KHR_texture_transform");
    look.uv_set = whole(member(transform, "texCoord"), whole(member(use, "texCoord"), 0));
    TextureMap& map = look.surface.colour_map;
    map.transform = uv_transform(transform);
    if (texture.contains("sampler")) {
        const Json& sampler = document_.item("samplers", texture.at("sampler"));
        map.wrap = {wrap_of(member(sampler, "wrapS")), wrap_of(member(sampler, "wrapT"))};
    }

    // An extension names a better image, and `source` is the fallback. With neither that we can read, any
    // will do to get its name into the warning.
    const Json* source = &member(extension(texture, "EXT_texture_webp"), "source");
    if (source->is_null() || !can_read_webp()) source = &member(texture, "source");
    for (const Json& other : member(texture, "extensions")) {
        if (source->is_null()) source = &member(other, "source");
    }
    if (source->is_null())
        return file_.leave_out(fmt::format("texture {} (it has no image)", whole(use.at("index"))));
    map.texture = image(*source);
}

std::shared_ptr<Texture> Materials::image(const Json& index) {
    const auto [entry, is_new] = images_.try_emplace(whole(index));
    if (!is_new) return entry->second;
    const Json& image = document_.item("images", index);
    const Json& given = member(image, "name");
    const std::string name =
        given.is_string() ? given.get<std::string>() : fmt::format("image {}", whole(index));
    if (image.contains("bufferView"))
        return entry->second =
                   file_.texture(name, TextureRole::colour, document_.view(image.at("bufferView")));
    const auto& uri = image.at("uri").get_ref<const std::string&>();
    if (!uri.starts_with("data:")) return entry->second = file_.texture(uri, TextureRole::colour);
    std::optional<InputFile> bytes;
    try {
        bytes = decode_data_uri(uri);
    } catch (const Error& error) {
        file_.leave_out(fmt::format("texture \"{}\" ({})", printable_name(name), error.what()));
        return nullptr;
    }
    return entry->second = file_.texture(name, TextureRole::colour, *bytes);
}

}  // namespace voxstage::gltf
