#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "voxstage/camera.hpp"
#include "voxstage/image.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"
#include "voxstage/ray.hpp"
#include "voxstage/shape.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage {

class SceneVersion;

/// Triangles or, without any, a cloud of points.
struct TriangleMesh {
    std::vector<glm::dvec3> positions{};
    std::vector<glm::uvec3> triangles{};  // Indices into `positions`.
    std::vector<Rgba8> colours{};         // One per position, or none.
};

/// The arrays are only borrowed.
struct PointCloud {
    std::span<const glm::dvec3> positions{};
    std::span<const Rgba8> colours{};              // One per position, or none.
    std::span<const Label> labels{};               // Likewise.
    std::span<const glm::vec3> float_positions{};  // Instead of `positions`.

    std::size_t size() const { return positions.size() + float_positions.size(); }
};

/// A dense array, in which 0 is empty. The cell (x, y, z) is at (x * size.y + y) * size.z + z.
struct Volume {
    std::span<const Label> cells{};
    glm::ivec3 size{0};
    /// Takes an index to its cell's centre in source space, as in NIfTI. It may stretch, shear and mirror.
    glm::dmat4 affine{1};
    bool has_labels = true;  // Otherwise the values only say which cells are voxels.
};

/// Voxels that never change, whose tight box starts at the origin. Copies share them, and any number of
/// threads may use a scene at once. The frames of an animation have one box around them all, even one that
/// is loaded alone by its number.
class VOXSTAGE_API Scene {
public:
    /// Reads a file, by its extension, or the folder of a Minecraft world, or builds `builtin:NAME`.
    static Scene load(const std::filesystem::path& source, const LoadOptions& options = {},
                      Progress* progress = nullptr);

    /// The cells may lie anywhere, and are the scene's source space. Of voxels that share a cell, the last
    /// wins. Without `materials`, there is one matte material; there can be up to 256.
    static Scene from_voxels(std::span<const Voxel> voxels, std::span<const Material> materials = {},
                             Progress* progress = nullptr);

    /// Fills each cell that a triangle touches.
    static Scene from_triangles(TriangleMesh mesh, const LoadOptions& options = {},
                                Progress* progress = nullptr);

    /// A cell with points gets their mean colour and their commonest label.
    static Scene from_points(const PointCloud& points, const LoadOptions& options = {},
                             Progress* progress = nullptr);

    /// Each label gets a colour.
    static Scene from_array(const Volume& volume, Progress* progress = nullptr);

    /// Writes all cells of size(), in the order of a Volume. A voxel is 1 in a scene without labels, and
    /// otherwise its label, or 65,535 if it has none.
    void to_array(std::span<Label> cells) const;

    /// Writes .svo, .vox, .txt, .npy or .ply, by the extension. On any failure `path` is left as it was.
    void save(const std::filesystem::path& path, Progress* progress = nullptr) const;

    /// With Space::source, a .ply has its points in the source's units and axes, as doubles. The other
    /// formats hold cells, and warn of that.
    void save_in(Space space, const std::filesystem::path& path, Progress* progress = nullptr) const;

    /// The voxels lie in the cells [0, size).
    glm::ivec3 size() const;
    std::uint64_t voxel_count() const;

    /// The memory that holds the voxels. Edits and frames of a scene share most of it.
    std::uint64_t memory_bytes() const;

    /// The voxel in `cell`, which may lie anywhere.
    std::optional<Attribute> at(glm::ivec3 cell) const;
    /// 0 for an empty cell.
    Label label_at(glm::ivec3 cell) const;
    bool has_labels() const;
    /// By label: Minecraft's block states, such as "minecraft:snow[layers=2]". Other scenes have none.
    std::vector<std::string> label_names() const;

    /// Replaces the normals of the faces that were hit with those of Normals::smooth.
    void smooth_normals(std::span<PreciseHit> hits, Space space) const;

    /// Moves a point of the surface that was voxelized along its normal, just past the voxels that a plane
    /// there makes. Rays that start at the result and do not turn back miss those.
    glm::dvec3 lift_off(glm::dvec3 point, glm::dvec3 normal, Space space) const;

    /// Valid while the scene or a copy of it lives.
    std::span<const Material> materials() const;
    std::span<const SceneCamera> cameras() const;

    /// From cells back to the units and axes of the file, mesh or voxels that the scene was made from.
    glm::dmat4 source_from_cells() const;

    /// A view of the whole scene in an image of that size.
    Camera overview(glm::ivec2 image_size) const;

    /// These give a camera in cells that shows the scene as it is in source space, whatever the cells' shape.
    /// The first takes one whose points and lengths are in that space, and the second a pose with OpenCV's
    /// axes.
    Camera camera_from_source(const Camera& camera) const;
    Camera camera_from_pose(const Intrinsics& intrinsics, const glm::dmat4& source_from_camera) const;

    /// Edits. Each returns a new scene and leaves this one as it is, so to undo is to keep the old one. The
    /// box follows the voxels. If its low corner moves, the cells get new numbers, but source_from_cells()
    /// keeps them in their place. Of an animation, they change the frame that is shown.
    [[nodiscard]] Scene fill(const Shape& shape, Attribute attribute, Space space = Space::cells,
                             Label label = 0) const;
    [[nodiscard]] Scene erase(const Shape& shape, Space space = Space::cells) const;
    /// Changes the voxels in the shape, but not their labels, and adds none.
    [[nodiscard]] Scene paint(const Shape& shape, Attribute attribute, Space space = Space::cells) const;
    /// Draws the voxels of `other`, with their materials and labels, so that its cell 0 lands on `cell`.
    [[nodiscard]] Scene stamp(const Scene& other, glm::ivec3 cell) const;

    /// 1, unless it was loaded with LoadOptions::animate or from a .svo that holds more.
    int frame_count() const;
    /// The frame that it shows, from 0, and the same animation showing another.
    int frame_number() const;
    [[nodiscard]] Scene frame(int number) const;

    // Declared, so that moving copies and no scene is ever left without its voxels.
    Scene(const Scene&) = default;
    Scene& operator=(const Scene&) = default;

private:
    friend struct Internals;

    explicit Scene(std::shared_ptr<SceneVersion> version);

    std::shared_ptr<SceneVersion> version_;
};

}  // namespace voxstage
