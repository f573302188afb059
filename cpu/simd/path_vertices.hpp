#pragma once

#include <new>
#include <optional>
#include <tuple>
#include <vector>

#include "cpu/simd/stage_loop.hpp"
#include "svo/render/stages/path.hpp"

// What pass_vertex() does to one path, done to a tile's a part at a time. The arithmetic that dominates it
// then runs on vectors: the random numbers, the face that a ray entered, and above all the way down the tree
// of lamps.
namespace voxstage::path_vertices {

/// The twin of Draws.
struct Drawn {
    glm::vec2 for_bounce, for_light, for_lamp;
    glm::vec3 matte, sun;
    std::optional<LampSampler::Descent> descent;

    glm::vec2 bounce() const { return for_bounce; }
    glm::vec2 light() const { return for_light; }
    glm::vec2 lamp() const { return for_lamp; }
    glm::vec3 matte_direction(glm::vec2 /*bounce*/) const { return matte; }
    glm::vec3 to_sun(const Sky& /*sky*/, glm::vec2 /*light*/) const { return sun; }
    LampSampler::Descent choose(const LampSampler& lamps, float choice) const {
        return descent ? *descent : lamps.choose(choice);
    }
};

/// A path at a vertex that it goes on from.
struct Visit {
    Path path;
    const Ray* ray;
    const WalkHit* hit;
    std::uint32_t item;
    std::uint32_t medium;
    Vertex vertex;
    Drawn drawn;
};

struct Draw {
    const SampleJob* job;
    OctreeView tree;
    Sky sky;
    Visit* visits;

    struct In {
        Sighting seen;
        Sampler sampler;
    };
    struct Out {
        Entry entry;
        glm::vec2 bounce, light, lamp;
        glm::vec3 matte, sun;
    };

    In fetch(std::uint32_t i) const {
        return {Sighting::of(*visits[i].ray, *visits[i].hit), visits[i].path.sampler()};
    }

    SVO_HOST_DEVICE Out compute(const In& in) const {
        const Draws draws{in.sampler};
        const glm::vec2 bounce = draws.bounce();
        const glm::vec2 light = draws.light();
        return {in.seen.entry(tree),      bounce, light, draws.lamp(), Draws::matte_direction(bounce),
                Draws::to_sun(sky, light)};
    }

    void finish(std::uint32_t i, const Out& out) const {
        Visit& visit = visits[i];
        const WalkHit& hit = *visit.hit;
        // Made in place: to copy what has just been written field by field stalls the processor.
        if (out.entry.normal != glm::ivec3(0) && hit.voxel != kNoVoxel && hit.level() != kDropletLevel) {
            const Attribute attribute = job->scene.attributes[hit.voxel];
            new (&visit.vertex) Vertex{{out.entry.t, hit.cell(), 1, out.entry.normal, hit.voxel},
                                       out.entry.point,
                                       out.entry.normal,
                                       job->palette.colour(attribute),
                                       job->palette.material(attribute)};
        } else {
            new (&visit.vertex) Vertex(path_vertex(*job, *visit.ray, hit, visit.medium, out.entry));
        }
        visit.drawn = {out.bounce, out.light, out.lamp, out.matte, out.sun, {}};
    }
};

/// Takes up to kLanes visits down the tree of lamps, a level at a time.
class LampDescent {
public:
    static void run(const LampNode* nodes, std::span<Visit* const> visits) {
        Lanes lanes;
        for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
            const Visit& visit = *visits[std::min<std::size_t>(lane, visits.size() - 1)];
            Path turned;
            turned.set_normal(visit.vertex.normal);
            lanes.askers.set(lane, {visit.vertex.point, turned.normal(), visit.drawn.for_lamp.x});
            lanes.descents.set(lane, {});
            lanes.children.set(lane, {nodes[0], nodes[0]});
            lanes.first_child[lane] = nodes[0].first_child();
        }
        stage_loop::on_widest_vectors([&] {
            while (fetch_children(nodes, lanes)) step(lanes);
        });
        for (std::uint32_t lane = 0; lane < visits.size(); ++lane)
            visits[lane]->drawn.descent = lanes.descents.get(lane);
    }

    static constexpr std::uint32_t kLanes = 16;

private:
    struct Asker {
        glm::vec3 point, normal;
        float choice;
    };
    struct Children {
        LampNode first, second;
    };
    struct Lanes {
        stage_loop::Columns<Asker, kLanes> askers;
        stage_loop::Columns<Children, kLanes> children;
        stage_loop::Columns<LampSampler::Descent, kLanes> descents;
        alignas(64) std::uint32_t first_child[kLanes];  // 0 once a lane has arrived.
    };

    [[gnu::always_inline]] static bool fetch_children(const LampNode* nodes, Lanes& lanes) {
        bool is_any_left = false;
        for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
            if (lanes.first_child[lane] == 0) continue;
            lanes.children.copy_in(lane, nodes + lanes.first_child[lane]);
            is_any_left = true;
        }
        return is_any_left;
    }

    [[gnu::always_inline]] static void step_one(Lanes& lanes, std::uint32_t lane) {
        const Asker asker = lanes.askers.get(lane);
        const Children children = lanes.children.get(lane);
        const LampSampler::Descent from = lanes.descents.get(lane);
        const std::uint32_t child = lanes.first_child[lane];
        const LampSampler::Descent to = LampSampler(nullptr, asker.point, asker.normal)
                                            .step(from, child, children.first, children.second, asker.choice);
        lanes.descents.set(lane, {child != 0 ? to.node : from.node, child != 0 ? to.chance : from.chance,
                                  child != 0 ? to.passed : from.passed});
        const std::uint32_t next =
            to.node == child ? children.first.first_child() : children.second.first_child();
        lanes.first_child[lane] = (to.chance > 0 ? next : 0) * std::min(child, 1U);
    }

    [[gnu::always_inline]] static void step(Lanes& lanes) {
#pragma omp simd
        for (std::uint32_t lane = 0; lane < kLanes; ++lane) step_one(lanes, lane);
    }
};

/// For all but those on glass, which mostly go through it and then need no lamp.
inline void choose_lamps(const LampNode* lamps, std::span<Visit> visits) {
    std::array<Visit*, stage_loop::kItems> askers;
    std::size_t count = 0;
    for (Visit& visit : visits) {
        askers[count] = &visit;
        count += visit.vertex.material.kind != MaterialKind::glass ? 1 : 0;
    }
    for (std::size_t first = 0; first < count; first += LampDescent::kLanes)
        LampDescent::run(lamps, std::span(askers).subspan(
                                    first, std::min<std::size_t>(LampDescent::kLanes, count - first)));
}

/// `traced(slot)` gives a ray and its hit, and `sort(item, fate)` is told of the paths that go on.
template <class Work, class Traced, class Sort>
void pass_all(const Work& work, Queue queue, Traced traced, std::vector<Visit>& visits, Sort sort) {
    const SampleJob& job = work.job;
    visits.resize(stage_loop::kItems);
    for (std::uint32_t slot = 0; slot < queue.count;) {
        std::uint32_t count = 0;
        stage_loop::on_widest_vectors([&] {
            for (; slot < queue.count && count < visits.size(); ++slot) {
                const auto [ray, hit] = traced(slot);
                Visit& visit = visits[count];
                visit.item = queue.item(slot);
                new (&visit.path) Path(work.path_of(visit.item));
                visit.medium = work.medium_at(visit.item);
                visit.ray = &ray;
                visit.hit = &hit;
                count += reaches_vertex(job, visit.path, ray, hit, visit.medium) ? 1 : 0;
            }
        });
        run_stage(Draw{&job, job.scene.tree, job.sky, visits.data()}, 0, count);
        if (job.lamps != nullptr) choose_lamps(job.lamps, std::span(visits).first(count));
        stage_loop::on_widest_vectors([&] {
            for (Visit& visit : std::span(visits).first(count)) {
                const Scatter<Drawn> scatter{job, visit.path, visit.drawn, work.at.shadow_rays[visit.item]};
                work.at.rays[visit.item] = scatter(*visit.ray, visit.vertex, visit.medium);
                work.at.paths[visit.item] = visit.path;
                sort(visit.item, {.goes_on = true, .casts_shadow = visit.path.casts_shadow()});
            }
        });
    }
}

}  // namespace voxstage::path_vertices
