#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <variant>

#include "svo/schedule/engine.hpp"
#include "svo/trace/ray.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

struct SampleJob;
struct DevelopJob;
struct FindBeams;
struct ArrayJob;

/// Owns memory that a backend's stages can use. Backends of one kind can share it.
using Memory = std::shared_ptr<void>;

/// Where a RayCaster wants its results: the closest hit of each ray, or a flag for whether it has any.
using Answers = std::variant<Hit*, std::uint8_t*>;

/// Decides where, and in what batches, the stages of frame.hpp run. One thread uses a backend at a time.
/// Every call returns when its work is done, but see use_stream(). `profile` may be null; otherwise the steps
/// are appended to it.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    virtual BackendInfo info() const = 0;
    virtual void configure(const Engine& engine) = 0;

    /// Uninitialised. Throws Error if there is not enough.
    virtual Memory allocate(std::size_t bytes) = 0;
    /// Host memory that upload() and download() are fastest with.
    virtual Memory allocate_for_copies(std::size_t bytes) { return allocate(bytes); }
    /// Makes host data readable by the stages. The CPU does not copy it, so it must outlive the result.
    virtual Memory share(std::span<const std::byte> host) = 0;
    virtual void upload(void* to, std::span<const std::byte> host) = 0;
    virtual void download(std::span<std::byte> host, const void* from) = 0;
    /// Within the backend's memory.
    virtual void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

    /// Adds the job's samples to every pixel of the film.
    virtual void run(const SampleJob& job, FrameProfile* profile) = 0;
    /// Counts or models the lanes of a job that has no film. A backend that models them need not run the job.
    virtual void find_lanes(const SampleJob& job, FrameProfile& profile) { run(job, &profile); }
    /// False if the backend has no use for them, as the CPU with its packets has none.
    virtual bool find_beams(const FindBeams& /*work*/) { return false; }
    /// Turns the film into pixels.
    virtual void run(const DevelopJob& job, FrameProfile* profile) = 0;
    /// Finds where the walk of each ray ends.
    virtual void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) = 0;
    /// Answers a RayCaster. The rays and the answers lie in this backend's memory.
    virtual void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
                      FrameProfile* profile) = 0;
    /// For the GPU: the host runs such work without a backend.
    virtual void run_arrays(const ArrayJob& /*job*/) { throw std::logic_error("arrays went to no GPU"); }

    /// For the GPU. Until this is called with none, work goes on a caller's stream, and a call without a
    /// profile returns once all is launched. The next call waits for it.
    virtual void use_stream(std::optional<CudaStream> /*stream*/) {}
    /// Whether such work is still under way.
    virtual bool is_running() const { return false; }
    /// Waits for all that is on the stream.
    virtual void wait() {}
};

}  // namespace voxstage
