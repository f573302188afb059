#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "svo/render/engine.hpp"
#include "svo/render/profile.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

struct SampleJob;
struct DevelopJob;

struct BackendInfo {
    Where where = Where::cpu;
    std::string device;  // The card or the processor.
    std::string detail;  // The driver, or the threads and the SIMD target.
};

/// Owns memory that a backend's stages can use. It must not outlive the backend.
using Memory = std::shared_ptr<void>;

/// Decides where, and in what batches, the stages of frame.hpp run. One thread uses a backend at a time.
/// Every call returns when its work is done. `profile` may be null; otherwise the steps are appended to it.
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
    /// Makes host data readable by the stages. The CPU does not copy it, so it must outlive the result.
    virtual Memory share(std::span<const std::byte> host) = 0;
    virtual void upload(void* to, std::span<const std::byte> host) = 0;
    virtual void download(std::span<std::byte> host, const void* from) = 0;

    /// Adds one sample to every pixel of the film.
    virtual void run(const SampleJob& job, FrameProfile* profile) = 0;
    /// Turns the film into pixels.
    virtual void run(const DevelopJob& job, FrameProfile* profile) = 0;
    /// Traces the caller's own rays.
    virtual void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) = 0;
};

}  // namespace voxstage
