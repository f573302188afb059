#if VOXSTAGE_DRACO
#include <draco/compression/decode.h>
#endif

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/gltf_document.hpp"

namespace voxstage::gltf {

#if VOXSTAGE_DRACO

namespace {

Accessor accessor_of(const draco::PointAttribute& attribute, std::uint32_t points, bool normalised) {
    static const std::map<draco::DataType, Component> kComponents{
        {draco::DT_INT8, Component::int8},     {draco::DT_UINT8, Component::uint8},
        {draco::DT_INT16, Component::int16},   {draco::DT_UINT16, Component::uint16},
        {draco::DT_UINT32, Component::uint32}, {draco::DT_FLOAT32, Component::float32}};
    if (!kComponents.contains(attribute.data_type()) || attribute.num_components() > 4)
        throw failure("a Draco attribute is of a type that glTF does not have");
    const Accessor::Layout layout{kComponents.at(attribute.data_type()), attribute.num_components(),
                                  normalised};
    std::string bytes;
    for (draco::PointIndex point(0); point < points; ++point) {
        if (attribute.mapped_index(point) >= static_cast<std::uint32_t>(attribute.size()))
            throw failure("a Draco mesh is damaged");
        bytes.append(reinterpret_cast<const char*>(attribute.GetAddressOfMappedIndex(point)), layout.bytes());
    }
    return {layout, points, InputFile::in_memory(std::move(bytes))};
}

}  // namespace

std::map<std::string, Accessor> decode_draco(Document& document, const Json& primitive) {
    const Json& packed = extension(primitive, "KHR_draco_mesh_compression");
    if (packed.is_null()) return {};
    const std::string bytes = document.view(packed.at("bufferView")).read();
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!result.ok()) throw failure("a Draco mesh is damaged: {}", excerpt(result.status().error_msg()));
    const draco::PointCloud& points = *result.value();

    std::map<std::string, Accessor> accessors;
    for (const auto& [name, id] : packed.at("attributes").items()) {
        const auto* attribute = points.GetAttributeByUniqueId(static_cast<std::uint32_t>(whole(id)));
        if (attribute == nullptr) throw failure("a Draco mesh lacks its {}", excerpt(name));
        const Json& index = member(primitive.at("attributes"), name.c_str());
        if (index.is_null() || name.starts_with('_') || name == "NORMAL") continue;
        accessors.emplace(name, accessor_of(*attribute, points.num_points(),
                                            document.item("accessors", index).value("normalized", false)));
    }
    if (const auto* mesh = dynamic_cast<const draco::Mesh*>(&points)) {
        std::string indices;
        for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
            for (const draco::PointIndex& point : mesh->face(face)) append_values(indices, point.value());
        }
        accessors.emplace("indices", Accessor({.component = Component::uint32}, 3ULL * mesh->num_faces(),
                                              InputFile::in_memory(std::move(indices))));
    }
    return accessors;
}

#else

std::map<std::string, Accessor> decode_draco(Document& document, const Json& primitive) {
    if (!extension(primitive, "KHR_draco_mesh_compression").is_null() &&
        !document.item("accessors", primitive.at("attributes").at("POSITION")).contains("bufferView")) {
        throw failure("this build of voxstage cannot read Draco meshes: install Draco and build it again");
    }
    return {};
}

#endif

}  // namespace voxstage::gltf
