#include <map>

#include <assimp/DefaultIOSystem.h>
#include <assimp/GltfMaterial.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/geometric.hpp>

#include "svo/build/voxelizer.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/check.hpp"
#include "svo/io/mesh/texture_file.hpp"
#include "svo/scene/colour.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

/// Gives Assimp the checked bytes of the model, and finds material libraries and buffers as we find textures.
class ModelFiles : public Assimp::DefaultIOSystem {
public:
    ModelFiles(std::filesystem::path model, std::string_view bytes)
        : model_(std::move(model)), bytes_(bytes) {}

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        if (name == model_)
            return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                              bytes_.size());
        const std::string relative =
            std::filesystem::path(name).lexically_proximate(model_.parent_path()).string();
        const auto found = find_companion(model_.parent_path(), relative);
        any_found_ = any_found_ || found;
        if (!found && missing_.empty()) missing_ = relative;
        return found ? DefaultIOSystem::Open(found->c_str(), mode) : nullptr;
    }

    /// Empty also if Assimp made do with the library that is named after the model.
    std::string missing() const { return any_found_ ? "" : missing_; }

private:
    std::filesystem::path model_;
    std::string_view bytes_;
    std::string missing_;
    bool any_found_ = false;
};

template <class T>
T property(const aiMaterial& material, const char* key, unsigned type, unsigned index, T fallback) {
    material.Get(key, type, index, fallback);
    return fallback;
}

glm::dmat4 matrix_of(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

/// Flattens Assimp's scene into one Mesh, with a surface for each of its meshes.
class Flattener {
public:
    Flattener(const aiScene& scene, std::filesystem::path folder, bool gltf, Progress& progress)
        : scene_(scene), folder_(std::move(folder)), gltf_(gltf), progress_(progress) {}

    Mesh flatten() {
        const std::vector<Instance> instances = find_instances();
        reserve(instances);
        mesh_.surfaces.clear();
        for (const aiMesh* part : parts()) add_surface(*part);
        for (const Instance& instance : instances) add_instance(instance);
        return std::move(mesh_);
    }

private:
    struct Instance {
        unsigned part;
        glm::dmat4 transform;
    };

    std::span<aiMesh* const> parts() const { return {scene_.mMeshes, scene_.mNumMeshes}; }

    std::vector<Instance> find_instances() const {
        std::vector<Instance> instances;
        std::vector<std::pair<const aiNode*, glm::dmat4>> pending{{scene_.mRootNode, glm::dmat4(1)}};
        while (!pending.empty()) {
            const auto [node, parent] = pending.back();
            pending.pop_back();
            if (node == nullptr) continue;
            const glm::dmat4 transform = parent * matrix_of(node->mTransformation);
            for (const unsigned part : std::span(node->mMeshes, node->mNumMeshes)) {
                if (part >= parts().size()) throw failure("a node uses mesh {}, which is not there", part);
                instances.push_back({part, transform});
            }
            for (unsigned child = node->mNumChildren; child-- > 0;)
                pending.emplace_back(node->mChildren[child], transform);
        }
        return instances;
    }

    void reserve(std::span<const Instance> instances) {
        std::uint64_t vertices = 0;
        std::uint64_t faces = 0;
        for (const Instance& instance : instances) {
            const aiMesh& part = *parts()[instance.part];
            vertices += part.mNumVertices;
            faces += part.mNumFaces;
            any_colours_ = any_colours_ || part.HasVertexColors(0);
        }
        constexpr std::size_t kVertexBytes = sizeof(glm::dvec3) + sizeof(Rgba) + sizeof(glm::vec2);
        require_memory(static_cast<double>(vertices * kVertexBytes + faces * sizeof(Triangle)),
                       fmt::format("a mesh of {} faces", faces));
        if (std::max(vertices, faces) >= UINT32_MAX) throw failure("{} faces are too many", faces);
        mesh_.positions.reserve(vertices);
        mesh_.triangles.reserve(faces);
    }

    /// To sRGB from 0 to 255. glTF's colours are linear, and those of other formats are meant as they are.
    glm::vec4 colour_of(aiColor4D colour) const {
        glm::vec4 result(colour.r, colour.g, colour.b, colour.a);
        for (int channel = 0; channel < 4; ++channel) {
            float& c = result[channel];
            c = c > 0 ? std::min(c, 1.0F) : 0;
            if (gltf_ && channel < 3) c = linear_to_srgb(c);
        }
        return result * 255.0F;
    }

    std::shared_ptr<const Texture> texture_named(const std::string& name, TextureRole role) {
        const auto [entry, is_new] = textures_.try_emplace({name, role});
        if (!is_new) return entry->second;
        progress_.report("reading textures", 0);
        // The formats that we read embed whole image files, whose size Assimp gives as a width.
        const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
        return entry->second =
                   embedded == nullptr
                       ? load_texture(folder_, name, role, progress_)
                       : decode_texture({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                                        name, role, progress_);
    }

    /// Returns the set of texture coordinates that they use.
    unsigned add_textures(const aiMesh& part, const aiMaterial& material, MeshSurface& surface) {
        aiString name;
        unsigned uv_set = 0;
        std::array<aiTextureMapMode, 3> modes{};
        if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, &uv_set, nullptr, nullptr,
                                modes.data()) == aiReturn_SUCCESS) {
            surface.texture = texture_named(name.C_Str(), TextureRole::colour);
            surface.wrap = {wrap_of(modes[0]), wrap_of(modes[1])};
        }
        if (material.GetTexture(aiTextureType_OPACITY, 0, &name) == aiReturn_SUCCESS) {
            surface.opacity = texture_named(name.C_Str(), TextureRole::opacity);
        }
        if (!part.HasTextureCoords(uv_set)) surface.texture = surface.opacity = nullptr;
        any_textures_ = any_textures_ || surface.texture || surface.opacity;
        return uv_set;
    }

    void add_surface(const aiMesh& part) {
        if (part.mMaterialIndex >= scene_.mNumMaterials)
            throw failure("a mesh uses a material that is not there");
        const aiMaterial& material = *scene_.mMaterials[part.mMaterialIndex];
        MeshSurface& surface = mesh_.surfaces.emplace_back();
        uv_sets_.push_back(add_textures(part, material, surface));

        const glm::vec4 base = colour_of(property(material, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1, 1, 1, 1)));
        const bool painted = surface.texture || part.HasVertexColors(0);
        if (gltf_) {
            surface.colour = base;
        } else if (painted) {
            surface.colour = glm::vec4(255);  // Exporters leave any colour beside a texture, even black.
        } else if (property(material, AI_MATKEY_NAME, aiString()) != aiString(AI_DEFAULT_MATERIAL_NAME)) {
            // Opaque, because OBJ's exporters disagree on which way Tr runs.
            surface.colour = glm::vec4(glm::vec3(base), 255);
        }

        surface.material = intern_material(mesh_.materials, apply_effects(material, painted, surface));
    }

    /// Transparency and glow, which change the surface as well.
    Material apply_effects(const aiMaterial& material, bool painted, MeshSurface& surface) const {
        Material look;
        const std::string mode = property(material, AI_MATKEY_GLTF_ALPHAMODE, aiString()).C_Str();
        if ((mode == "BLEND" && surface.colour.a < 255) ||
            property(material, AI_MATKEY_TRANSMISSION_FACTOR, 0.0F) > 0.5F) {
            look.kind = MaterialKind::glass;
        }
        if (mode == "MASK") {
            surface.alpha_cutoff = 255 * property(material, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
        } else if (mode == "BLEND" || (!gltf_ && (surface.texture || surface.opacity))) {
            surface.alpha_cutoff = std::max(surface.colour.a / 2, 1.0F);
        }
        const aiColor3D glow = property(material, AI_MATKEY_COLOR_EMISSIVE, aiColor3D());
        if (!glow.IsBlack() && material.GetTextureCount(aiTextureType_EMISSIVE) == 0) {
            const float strongest = std::max({glow.r, glow.g, glow.b});
            // Rounded, so that a byte can number the materials.
            look.emission = strongest > 0 ? std::round(std::min(strongest, 25.0F) * 4) / 4 : 0;
            if (look.emission >= 1 && !painted) {
                surface.colour = colour_of(
                    {glow.r / strongest, glow.g / strongest, glow.b / strongest, surface.colour.a / 255});
            }
        }
        return look;
    }

    void add_instance(const Instance& instance) {
        const aiMesh& part = *parts()[instance.part];
        if (!part.HasPositions()) return;
        progress_.report("reading", static_cast<double>(mesh_.positions.size()) /
                                        static_cast<double>(mesh_.positions.capacity()));
        const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
        const unsigned uv_set = uv_sets_[instance.part];
        for (unsigned i = 0; i < part.mNumVertices; ++i) {
            const aiVector3D p = part.mVertices[i];
            mesh_.positions.emplace_back(instance.transform * glm::dvec4(p.x, p.y, p.z, 1));
            if (!gltf_)
                mesh_.rounding = std::max(mesh_.rounding,
                                          std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) * 0x1p-24);
            if (any_colours_) {
                mesh_.colours.emplace_back(part.HasVertexColors(0) ? colour_of(part.mColors[0][i]) + 0.5F
                                                                   : glm::vec4(255));
            }
            if (any_textures_) {
                const aiVector3D uv =
                    part.HasTextureCoords(uv_set) ? part.mTextureCoords[uv_set][i] : aiVector3D();
                mesh_.uvs.emplace_back(uv.x, uv.y);
            }
        }
        // A mirror turns faces inside out, and --solid counts on their winding.
        const glm::dmat4& m = instance.transform;
        const bool mirrored = glm::dot(glm::cross(glm::dvec3(m[0]), glm::dvec3(m[1])), glm::dvec3(m[2])) < 0;
        for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            Triangle triangle{.surface = instance.part};
            for (int corner = 0; corner < 3; ++corner) {
                const unsigned vertex = face.mIndices[mirrored ? 2 - corner : corner];
                if (vertex >= part.mNumVertices)
                    throw failure("a face uses vertex {}, but there are only {}", vertex, part.mNumVertices);
                triangle.vertices[corner] = first + vertex;
            }
            mesh_.triangles.push_back(triangle);
        }
    }

    const aiScene& scene_;
    std::filesystem::path folder_;
    bool gltf_;
    Progress& progress_;
    Mesh mesh_;
    std::map<std::pair<std::string, TextureRole>, std::shared_ptr<const Texture>> textures_;
    std::vector<unsigned> uv_sets_;  // By part.
    bool any_colours_ = false;
    bool any_textures_ = false;
};

}  // namespace

Mesh import_mesh(const std::filesystem::path& path, Progress& progress) {
    progress.report("reading", 0);
    const std::string extension = lower_case(path.extension().string());
    const MappedFile file(path);
    const CheckedMesh checked = check_mesh_file(file.bytes(), extension);

    const std::filesystem::path model = std::filesystem::absolute(path);
    Assimp::Importer importer;
    auto* files = new ModelFiles(model, checked.bytes);
    importer.SetIOHandler(files);  // Takes ownership.
    const aiScene* scene =
        importer.ReadFile(model.string(), aiProcess_Triangulate | aiProcess_TransformUVCoords);
    if (scene == nullptr) throw failure("cannot read the mesh: {}", importer.GetErrorString());
    if (!files->missing().empty())
        progress.warn(fmt::format("\"{}\" is missing, so its materials are left out", files->missing()));

    Mesh mesh = Flattener(*scene, model.parent_path(), extension.starts_with(".gl"), progress).flatten();
    if (mesh.triangles.size() < checked.least_triangles)
        throw failure("some faces use vertices that are not there");
    return mesh;
}

SceneData read_mesh(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return voxelize(import_mesh(path, progress), options, progress);
}

}  // namespace voxstage
