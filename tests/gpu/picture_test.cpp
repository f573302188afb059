#include "cpu/cpu_backend.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/pictures.hpp"

namespace voxstage::test {
namespace {

TEST_CASE("the GPU's pictures agree with the CPU's within their noise", "[large]") {
    SKIP_WITHOUT_GPU();
    CHECK_THAT(compare_backends(*make_gpu_backend(), *make_cpu_backend()), kNoFault);
}

TEST_CASE("a picture depends neither on the schedule nor on being measured") {
    SKIP_WITHOUT_GPU();
    const auto gpu = make_gpu_backend();
    Accumulator renderer(*gpu, material_scene());
    for (const Shading shading : {Shading::normal, Shading::lit, Shading::path}) {
        RenderSettings view = material_view(shading);
        view.size = {123, 77};
        gpu->configure({Schedule::single});
        const std::vector<glm::vec4> expected = render(renderer, view, 2);
        for (const ScheduleInfo& info : kSchedules) {
            CAPTURE(shading, info.name);
            gpu->configure({info.schedule, {2, 3}});
            CHECK((render(renderer, view, 2) == expected));

            renderer.restart();
            for (int sample = 0; sample < 2; ++sample) {
                FrameProfile profile{.count_lanes = true};
                renderer.add_samples(view, 1, &profile);
                CHECK(profile.mean_lanes());
            }
            std::vector<glm::vec4> measured(expected.size());
            renderer.read_linear({}, measured);
            CHECK((measured == expected));
        }
    }
}

}  // namespace
}  // namespace voxstage::test
