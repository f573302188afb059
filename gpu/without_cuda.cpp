// Stands in for the rest of this folder in a build without CUDA.

#include "gpu/gpu_backend.hpp"

namespace voxstage {
namespace {

constexpr const char* kWhy = "this build has no CUDA support";

[[noreturn]] void refuse() {
    throw gpu_failure("{}", kWhy);
}

}  // namespace

GpuSurvey survey_gpus() {
    return {.gpus = {}, .why_none = kWhy, .driver = {}, .toolkit = {}};
}

bool is_visible_to_gpu(const void* /*memory*/, int /*device*/) {
    return false;
}

std::uint64_t free_gpu_memory(int /*device*/) {
    refuse();
}

void require_gpu(int /*device*/) {
    refuse();
}

std::unique_ptr<Backend> make_gpu_backend(int /*device*/) {
    refuse();
}

SharedPbo::SharedPbo(unsigned /*gl_buffer*/, int /*device*/) {
    refuse();
}

SharedPbo::~SharedPbo() = default;

Rgba8* SharedPbo::map() {
    refuse();
}

void SharedPbo::unmap() {
    refuse();
}

}  // namespace voxstage
