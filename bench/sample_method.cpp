#include "bench/sample_method.hpp"

#include <cstring>

namespace voxstage::bench {
namespace {

class SampleMethod final : public Method {
public:
    SampleMethod(MethodInfo info, Renderer renderer, std::vector<Engine> engines)
        : Method(std::move(info)), renderer_(std::move(renderer)), engines_(std::move(engines)) {}

    void load(const Workload& work, int in_flight) override {
        settings_ = work.sample.value_or(RenderSettings{});
        pixels_ = work.size();
        samples_ = in_flight;
        renderer_.restart();
    }

    /// Full calls go on to new samples, as a render does. Smaller ones start afresh, as a moving camera does.
    void run(std::size_t variant) override {
        renderer_.set_engine(engines_[variant]);
        if (samples_ < kSamplesAtOnce) renderer_.restart();
        renderer_.add_samples(settings_, samples_);
    }

    std::vector<float> answers(std::size_t variant) override {
        renderer_.restart();
        for (int call = 0; call < 2; ++call) run(variant);
        std::vector<glm::vec4> picture(pixels_);
        renderer_.read_linear(picture);
        std::vector<float> channels(4 * pixels_);
        std::memcpy(channels.data(), picture.data(), pixels_ * sizeof(glm::vec4));
        return channels;
    }

private:
    Renderer renderer_;
    std::vector<Engine> engines_;
    RenderSettings settings_;
    std::size_t pixels_ = 0;
    std::uint32_t samples_ = 0;
};

}  // namespace

std::unique_ptr<Method> make_sample_method(MethodInfo info, Renderer renderer, std::vector<Engine> engines) {
    return std::make_unique<SampleMethod>(std::move(info), std::move(renderer), std::move(engines));
}

}  // namespace voxstage::bench
