#include "app/cli/ray_query.hpp"

#include <algorithm>
#include <array>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

AnswerRows find_hits(const RayQuery& query, const Scene& scene, const RayCaster& caster,
                     std::span<const PreciseRay> rays) {
    std::vector<PreciseHit> hits(rays.size());
    caster.closest(rays, hits, query.space);
    if (query.normals == Normals::smooth) scene.smooth_normals(hits, query.space);
    return {rays.size(), [hits = std::move(hits), &scene](std::size_t i, std::span<double> row) {
                const PreciseHit& hit = hits[i];
                const glm::dvec3 cell = hit.cell;
                const std::array values{hit.found() ? 1.0 : 0.0,
                                        hit.t,
                                        cell.x,
                                        cell.y,
                                        cell.z,
                                        hit.normal.x,
                                        hit.normal.y,
                                        hit.normal.z};
                std::ranges::copy(values, row.begin());
                if (row.size() > values.size()) row.back() = scene.label_at(hit.cell);
            }};
}

AnswerRows list_stretches(Stretches found, std::uint64_t first_ray) {
    const std::size_t count = found.all.size();
    return {count, [found = std::move(found), first_ray](std::size_t i, std::span<double> row) {
                const auto ray =
                    first_ray + (std::ranges::upper_bound(found.offsets, i) - found.offsets.begin() - 1);
                const Stretch& stretch = found.all[i];
                std::ranges::copy(std::array{double(ray), stretch.t_in, stretch.t_out, double(stretch.label)},
                                  row.begin());
            }};
}

template <class T>
AnswerRows one_column(std::vector<T> values) {
    const std::size_t count = values.size();
    return {count,
            [values = std::move(values)](std::size_t i, std::span<double> row) { row[0] = values[i]; }};
}

}  // namespace

std::string RayQuery::header() const {
    if (kind == Kind::hit) return with_labels ? "hit,t,x,y,z,nx,ny,nz,label" : "hit,t,x,y,z,nx,ny,nz";
    if (with_labels || normals == Normals::smooth)
        throw wrong_call("--labels and --smooth-normals are for --query hit");
    if (kind == Kind::stretches) return "ray,t_in,t_out,label";
    return kind == Kind::length ? "length" : "inside";
}

AnswerRows RayQuery::answer(const Scene& scene, const RayCaster& caster, std::span<const PreciseRay> rays,
                            std::uint64_t first) const {
    if (kind == Kind::hit) return find_hits(*this, scene, caster, rays);
    if (kind == Kind::stretches) return list_stretches(caster.stretches(rays, space), first);
    if (kind == Kind::length) {
        std::vector<double> lengths(rays.size());
        caster.path_lengths(rays, lengths, space);
        return one_column(std::move(lengths));
    }
    std::vector<glm::dvec3> points(rays.size());
    std::ranges::transform(rays, points.begin(), &PreciseRay::origin);
    std::vector<std::uint8_t> flags(rays.size());
    caster.contains(points, flags, space);
    return one_column(std::move(flags));
}

}  // namespace voxstage
