// The viewer with a stand-in for CUDA, so that its GPU paths run where there is no GPU. The CPU makes the
// pictures, and OpenGL's own mapping takes the place of interop. The GPU's steps are invented.
//
//     viewer-stand-in view SCENE WIDTH HEIGHT [SAMPLES [no-interop]]
//
// The `depth` shading runs out of memory, and `normal` fails in a way that is not the GPU's fault. While the
// working folder has a file `hold`, each sample waits to remove a file `go`. Misusing a shared buffer aborts.

#include <glad/gl.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "app/viewer/ui/messages.hpp"
#include "app/viewer/viewer.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/render/job.hpp"
#include "tests/viewer/stand_in/invented_waves.hpp"

namespace voxstage {
namespace {

struct SharedBuffer {
    GLuint name = 0;
    const void* mapped = nullptr;
};

bool can_share = true;
const std::thread::id window_thread = std::this_thread::get_id();
std::mutex shared_mutex;
std::map<const void*, SharedBuffer> shared_buffers;  // By their streams.

void insist(bool holds, std::string_view what) {
    if (holds) return;
    viewer::print_message(fmt::format("the stand-in expected that {}", what));
    std::abort();
}

void insist_on_window_thread() {
    insist(std::this_thread::get_id() == window_thread, "the window's thread handles the buffers");
    insist(glGetError() == GL_NO_ERROR, "OpenGL leaves a mapped buffer alone");
}

void wait_while_held() {
    if (!std::filesystem::exists("hold")) return;
    viewer::print_message("the stand-in is held");
    while (std::filesystem::exists("hold") && !std::filesystem::remove("go"))
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

class StandIn final : public Backend {
public:
    BackendInfo info() const override { return {Where::gpu, "Stand-in", "no driver"}; }
    void configure(const Engine& engine) override { cpu_->configure(engine); }
    Memory allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
    Memory share(std::span<const std::byte> host) override { return cpu_->share(host); }
    void upload(void* to, std::span<const std::byte> host) override { cpu_->upload(to, host); }
    void download(std::span<std::byte> host, const void* from) override { cpu_->download(host, from); }
    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        cpu_->cast(scene, rays, answers, profile);
    }
    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        cpu_->trace(scene, batch, profile);
    }

    void run(const SampleJob& job, FrameProfile* profile) override {
        if (job.shading == Shading::depth) throw gpu_failure("out of memory");
        if (job.shading == Shading::normal) throw failure("the stand-in has no normals");
        insist(std::this_thread::get_id() != window_thread, "samples are traced on another thread");
        wait_while_held();
        if (profile == nullptr) return cpu_->run(job, nullptr);
        FrameProfile real{.start = profile->start};
        cpu_->run(job, &real);
        invent_waves(real, *profile);
    }

    void use_stream(std::optional<CudaStream> stream) override { stream_ = stream; }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        if (stream_) check_buffer(job.pixels);
        cpu_->run(job, profile);
        if (stream_) check_buffer(job.pixels);
    }

private:
    void check_buffer(const Rgba8* pixels) {
        const std::lock_guard lock(shared_mutex);
        const SharedBuffer& buffer = shared_buffers.at(stream_->handle);
        insist(buffer.mapped == pixels, "a picture goes into a mapped buffer, on that buffer's stream");
        if (written_.insert(buffer.name).second)
            viewer::print_message(fmt::format("the stand-in has written {} buffers", written_.size()));
    }

    std::optional<CudaStream> stream_;
    std::set<GLuint> written_;
    std::unique_ptr<Backend> cpu_ = make_cpu_backend();
};

}  // namespace

void require_gpu(int /*device*/) {}

std::unique_ptr<Backend> make_gpu_backend(int /*device*/) {
    return std::make_unique<StandIn>();
}

std::uint64_t free_gpu_memory(int /*device*/) {
    return std::uint64_t{1} << 36;
}

bool is_visible_to_gpu(const void* /*memory*/, int /*device*/) {
    return true;
}

SharedPbo::SharedPbo(unsigned gl_buffer, int /*device*/) : stream_(this) {
    if (!can_share) throw gpu_failure("the stand-in shares nothing");
    insist_on_window_thread();
    const std::lock_guard lock(shared_mutex);
    for (const auto& [stream, other] : shared_buffers)
        insist(other.name != gl_buffer, "a buffer is shared once");
    shared_buffers[this] = {gl_buffer};
}

SharedPbo::~SharedPbo() {
    if (is_mapped_) unmap();
    const std::lock_guard lock(shared_mutex);
    shared_buffers.erase(this);
}

Rgba8* SharedPbo::map() {
    const std::lock_guard lock(shared_mutex);
    SharedBuffer& buffer = shared_buffers[this];
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name);
    void* pixels = glMapBuffer(GL_COPY_WRITE_BUFFER, GL_WRITE_ONLY);
    insist_on_window_thread();
    buffer.mapped = pixels;
    is_mapped_ = true;
    return static_cast<Rgba8*>(pixels);
}

void SharedPbo::unmap() {
    const std::lock_guard lock(shared_mutex);
    SharedBuffer& buffer = shared_buffers[this];
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name);
    insist(glUnmapBuffer(GL_COPY_WRITE_BUFFER) == GL_TRUE, "only a mapped buffer is unmapped");
    insist_on_window_thread();
    buffer.mapped = nullptr;
    is_mapped_ = false;
}

}  // namespace voxstage

int main(int argc, char** argv) {
    using namespace voxstage;
    if (argc < 5) return 2;
    can_share = argc < 7;
    const std::uint32_t samples = argc > 5 ? std::stoi(argv[5]) : 2;
    ViewerOptions options{.source = argv[2], .picture = {.samples = samples}, .given = {{"--size", ""}}};
    options.load.resolution = 81;
    options.picture.render.size = {std::stoi(argv[3]), std::stoi(argv[4])};
    run_viewer(options);
}
