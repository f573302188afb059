#include "voxstage/array_caster.hpp"

#include "api/array_chunk.hpp"
#include "api/caster_state.hpp"
#include "svo/render/arrays/array_job.hpp"
#include "svo/trace/host_view.hpp"

namespace voxstage {
namespace {

/// Runs `body(first, count)` on all threads, or at once if there is only one piece. Unlike the ranges of
/// parallel_ranges, pieces start at whole multiples, and so cut no group of rays in two.
template <class Body>
void for_each_piece(std::uint32_t count, std::uint32_t piece, Body body) {
    if (count <= piece) return body(0, count);
    parallel_for(divide_up(count, piece), [&](std::size_t number) {
        const auto first = static_cast<std::uint32_t>(number) * piece;
        body(first, std::min(piece, count - first));
    });
}

/// Walks rays that lie in host memory.
template <WalksRays Work, class State>
void walk_from_host(State& caster, const Work& work, std::uint32_t count) {
    using Answer = Work::Answer;
    if (caster.pool.where() == Where::gpu) {
        return caster.template cast_in_chunks<Answer>(
            count, [&](std::size_t i) { return work.ray(static_cast<std::uint32_t>(i)); },
            [&](std::size_t i, const Answer& answer) { work.store(static_cast<std::uint32_t>(i), answer); },
            nullptr);
    }
    constexpr std::uint32_t kPiece = 4096;  // It stays in the cache.
    for_each_piece(count, kPiece, [&](std::uint32_t first, std::uint32_t size) {
        std::vector<Ray> rays(size);
        std::vector<double> skipped(size);
        std::vector<Answer> answers(size);
        for (std::uint32_t i = 0; i < size; ++i) rays[i] = work.ray(first + i, skipped[i]);
        caster.template cast_from_host<Answer>(rays, answers, nullptr);
        for (std::uint32_t i = 0; i < size; ++i) work.store(first + i, answers[i], skipped[i]);
    });
}

}  // namespace

/// `make_work(chunk, host, scene)` gives the work for some items. With `worth_copying`, host arrays go to a
/// GPU for it.
template <class MakeWork>
void ArrayCaster::run(std::size_t count, bool worth_copying, MakeWork make_work) const {
    constexpr std::size_t kHostChunk = 1 << 20;  // Few enough for prompt progress and small copies.
    constexpr std::size_t kDeviceChunk = 1 << 30;
    constexpr std::uint32_t kGrain = 256;
    RayCaster::State& state = *caster_.state_;
    const bool copies = !stream_ && worth_copying && state.pool.where() == Where::gpu;
    const bool is_on_gpu = stream_ || copies;
    const SceneData& host = state.scene->host();
    const Label* host_labels = host.attributes.labels.empty() ? nullptr : host.attributes.labels.data();
    const LabelledScene scene = is_on_gpu ? LabelledScene{state.scene->view(), state.scene->labels()}
                                          : LabelledScene{host_view(host), host_labels};

    const std::size_t most = stream_ ? kDeviceChunk : kHostChunk;
    for (std::size_t first = 0; first < count; first += most) {
        if (progress_ != nullptr && first > 0) progress_->report("casting", double(first) / double(count));
        const auto size = static_cast<std::uint32_t>(std::min(most, count - first));
        const WorkerPool::Loan worker = is_on_gpu ? state.pool.borrow(stream_) : nullptr;
        ArrayChunk chunk(first, size, copies ? worker->backend.get() : nullptr,
                         stream_ ? &state.pool.info() : nullptr);
        const auto work = make_work(chunk, host, scene);
        if (is_on_gpu) {
            const StreamScope scope(*worker->backend, stream_);
            worker->backend->run_arrays({scene, size, work});
            chunk.finish();
        } else if constexpr (WalksRays<std::decay_t<decltype(work)>>) {
            walk_from_host(state, work, size);
        } else {
            for_each_piece(size, kGrain, [&](std::uint32_t start, std::uint32_t length) {
                for (std::uint32_t i = start; i < start + length; ++i) work(i);
            });
        }
    }
}

void ArrayCaster::closest(const RayArrays& rays, const HitArrays& hits) const {
    run(rays.count, false, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& /*scene*/) {
        return StoreHitArrays{{host, chunk.input(rays)},
                              {chunk.output(hits.t), chunk.output(hits.cells), chunk.output(hits.normals)}};
    });
}

void ArrayCaster::occluded(const RayArrays& rays, std::uint8_t* flags) const {
    run(rays.count, false, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& /*scene*/) {
        return StoreFlagArrays{{host, chunk.input(rays)}, chunk.output(flags)};
    });
}

void ArrayCaster::path_lengths(const RayArrays& rays, RealArray lengths) const {
    run(rays.count, true, [&](ArrayChunk& chunk, const SceneData& host, LabelledScene scene) {
        scene.labels = nullptr;  // Without them it takes longer steps.
        return FindStretches{scene, {host, rays.space}, chunk.input(rays), chunk.output(lengths)};
    });
}

void ArrayCaster::count_stretches(const RayArrays& rays, std::int32_t* counts) const {
    run(rays.count, true, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& scene) {
        return FindStretches{scene, {host, rays.space}, chunk.input(rays), {}, chunk.output(counts)};
    });
}

void ArrayCaster::stretches(const RayArrays& rays, const std::int32_t* offsets,
                            const StretchArrays& found) const {
    run(rays.count, true, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& scene) {
        FindStretches work{scene, {host, rays.space}, chunk.input(rays)};
        work.offsets = chunk.input(offsets, 1);
        ArrayChunk::Range copied{0, 0};
        if (const auto [first, count] = chunk.range(); chunk.copies()) {
            work.first_offset = offsets[first];
            copied = {std::size_t(offsets[first]), std::size_t(offsets[first + count] - offsets[first])};
        }
        work.found = {chunk.output(found.t_in, copied), chunk.output(found.t_out, copied),
                      chunk.output(found.labels, copied)};
        return work;
    });
}

void ArrayCaster::contains(const RayArrays& points, std::uint8_t* flags) const {
    run(points.count, true, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& scene) {
        return FindContained{scene.tree, {host, points.space}, chunk.input(points), chunk.output(flags)};
    });
}

void ArrayCaster::lift_off(const RayArrays& points, RealArray moved) const {
    run(points.count, false, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& /*scene*/) {
        const auto [first, count] = chunk.range();
        return LiftPoints{
            {host, points.space}, chunk.input(points), chunk.output(moved, {3 * first, 3 * count})};
    });
}

void ArrayCaster::smooth_normals(std::span<const glm::ivec3> cells, glm::vec3* normals, Space space) const {
    run(cells.size(), false, [&](ArrayChunk& chunk, const SceneData& host, const LabelledScene& scene) {
        return SmoothNormals{scene.tree, {host, space}, chunk.input(cells.data()), chunk.output(normals)};
    });
}

void ArrayCaster::colours_at(std::span<const glm::ivec3> cells, glm::vec<3, std::uint8_t>* colours) const {
    run(cells.size(), false, [&](ArrayChunk& chunk, const SceneData& /*host*/, const LabelledScene& scene) {
        return LookUpCells{scene, chunk.input(cells.data()), chunk.output(colours), nullptr};
    });
}

void ArrayCaster::labels_at(std::span<const glm::ivec3> cells, Label* labels) const {
    run(cells.size(), false, [&](ArrayChunk& chunk, const SceneData& /*host*/, const LabelledScene& scene) {
        return LookUpCells{scene, chunk.input(cells.data()), nullptr, chunk.output(labels)};
    });
}

void ArrayCaster::wait() const {
    if (!stream_) return;
    const WorkerPool::Loan worker = caster_.state_->pool.borrow(stream_);
    const StreamScope scope(*worker->backend, stream_);
    worker->backend->wait();
}

}  // namespace voxstage
