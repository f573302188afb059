// Embree traces the voxels' exposed faces as merged quads, through each of its kinds of call.

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#if VOXSTAGE_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <glm/common.hpp>

#include "bench/cpu_peer.hpp"
#include "bench/merged_quads.hpp"
#include "svo/util/error.hpp"

namespace voxstage::bench {
namespace {

class QuadScene {
public:
    QuadScene(const Octree& tree, const SimdTarget& target, RTCBuildQuality quality)
        : device_(rtcNewDevice(target.name == "AVX-512" ? "frequency_level=simd512"
                               : target.name == "AVX2"  ? "max_isa=avx2"
                                                        : "max_isa=sse2"),
                  rtcReleaseDevice),
          corners_(merged_quads(tree)),
          indices_(corners_.size()) {
        if (!device_) throw failure("Embree did not start");
        std::iota(indices_.begin(), indices_.end(), 0);
        corners_.emplace_back(0);  // Embree reads 16 bytes at a time.
        rtcSetDeviceMemoryMonitorFunction(device_.get(), count_bytes, &bytes_);

        RTCGeometry quads = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_QUAD);
        rtcSetSharedGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners_.data(), 0,
                                   sizeof(glm::vec3), indices_.size());
        rtcSetSharedGeometryBuffer(quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, indices_.data(), 0,
                                   4 * sizeof(std::uint32_t), indices_.size() / 4);
        rtcCommitGeometry(quads);
        scene_.reset(rtcNewScene(device_.get()));
        rtcSetSceneBuildQuality(get(), quality);
        rtcAttachGeometry(get(), quads);
        rtcReleaseGeometry(quads);
        rtcCommitScene(get());
        if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE) {
            throw failure("Embree could not build the scene (its error {})", static_cast<int>(error));
        }
    }

    RTCScene get() const { return scene_.get(); }

    std::size_t quad_count() const { return indices_.size() / 4; }

    /// Of the hierarchy alone, whose leaves hold copies of the corners.
    std::uint64_t bytes() const { return bytes_; }

private:
    static bool count_bytes(void* sum, ssize_t bytes, bool /*afterwards*/) {
        *static_cast<std::atomic<std::int64_t>*>(sum) += bytes;
        return true;
    }

    std::atomic<std::int64_t> bytes_ = 0;
    std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_;
    RawVector<glm::vec3> corners_;
    RawVector<std::uint32_t> indices_;
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{nullptr, rtcReleaseScene};
};

/// One call's arguments, which Embree 3 and 4 take differently.
struct Call {
    RTCScene scene;
    Query query;
#if VOXSTAGE_EMBREE >= 4
    RTCIntersectArguments closest{};
    RTCOccludedArguments any{};

    Call(RTCScene traced, Query asked, bool coherent) : scene(traced), query(asked) {
        rtcInitIntersectArguments(&closest);
        rtcInitOccludedArguments(&any);
        closest.flags = any.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
        closest.feature_mask = any.feature_mask = RTC_FEATURE_FLAG_QUAD;
    }

    /// Packets have their mask of `valid` rays in front.
    void trace(auto intersect, auto occluded, auto& rays, auto... valid) {
        query == Query::any ? occluded(valid..., scene, &rays.ray, &any)
                            : intersect(valid..., scene, &rays, &closest);
    }
#else
    RTCIntersectContext context{};

    Call(RTCScene traced, Query asked, bool coherent) : scene(traced), query(asked) {
        rtcInitIntersectContext(&context);
        context.flags =
            coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    }

    void trace(auto intersect, auto occluded, auto& rays, auto... valid) {
        query == Query::any ? occluded(valid..., scene, &context, &rays.ray)
                            : intersect(valid..., scene, &context, &rays);
    }
#endif

    /// Embree shortens a ray that hits; an occluded one ends at minus infinity.
    /// The normal, which may have any length and sign, is read only for a closest hit.
    Hit hit_of(const Ray& ray, float end, const float& normal_x, const float& normal_y,
               const float& normal_z) const {
        if (end == ray.t_max) return {};
        if (query == Query::any) return {.t = 0};
        const glm::vec3 normal =
            glm::vec3(normal_x != 0, normal_y != 0, normal_z != 0) * -glm::sign(ray.direction);
        const glm::ivec3 cell(ray.origin + end * ray.direction - 0.5F * normal);
        return {end, cell, normal};
    }
};

void set_ray(RTCRayHit& to, const Ray& ray) {
    to.ray = {ray.origin.x,
              ray.origin.y,
              ray.origin.z,
              ray.t_min,
              ray.direction.x,
              ray.direction.y,
              ray.direction.z,
              0,
              ray.t_max,
              ~0U,
              0,
              0};
    to.hit.geomID = RTC_INVALID_GEOMETRY_ID;
}

void trace_singly(Call call, std::span<const Ray> rays, Hit* hits) {
    for (const Ray& ray : rays) {
        RTCRayHit one;
        set_ray(one, ray);
        call.trace(rtcIntersect1, rtcOccluded1, one);
        *hits++ = call.hit_of(ray, one.ray.tfar, one.hit.Ng_x, one.hit.Ng_y, one.hit.Ng_z);
    }
}

template <class Packet, auto kIntersect, auto kOccluded>
void trace_packets(Call call, std::span<const Ray> rays, Hit* hits) {
    constexpr std::size_t kWidth = std::size(Packet{}.ray.tfar);
    for (std::size_t first = 0; first < rays.size(); first += kWidth) {
        const std::size_t count = std::min(kWidth, rays.size() - first);
        alignas(64) std::array<int, kWidth> valid;
        Packet packet;
        auto& to = packet.ray;
        for (std::size_t i = 0; i < kWidth; ++i) {
            const Ray& ray = rays[first + std::min(i, count - 1)];
            valid[i] = i < count ? -1 : 0;
            to.org_x[i] = ray.origin.x, to.org_y[i] = ray.origin.y, to.org_z[i] = ray.origin.z;
            to.dir_x[i] = ray.direction.x, to.dir_y[i] = ray.direction.y, to.dir_z[i] = ray.direction.z;
            to.tnear[i] = ray.t_min, to.tfar[i] = ray.t_max;
            to.time[i] = 0, to.mask[i] = ~0U, to.flags[i] = 0;
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
        call.trace(kIntersect, kOccluded, packet, valid.data());
        const auto& hit = packet.hit;
        for (std::size_t i = 0; i < count; ++i)
            *hits++ = call.hit_of(rays[first + i], to.tfar[i], hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]);
    }
}

#if VOXSTAGE_EMBREE < 4
void trace_streams(Call call, std::span<const Ray> rays, Hit* hits) {
    std::array<RTCRayHit, 256> stream;
    for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
        const auto count = static_cast<unsigned>(std::min(stream.size(), rays.size() - first));
        for (unsigned i = 0; i < count; ++i) set_ray(stream[i], rays[first + i]);
        if (call.query == Query::any) {
            rtcOccluded1M(call.scene, &call.context, &stream[0].ray, count, sizeof(RTCRayHit));
        } else {
            rtcIntersect1M(call.scene, &call.context, stream.data(), count, sizeof(RTCRayHit));
        }
        for (unsigned i = 0; i < count; ++i) {
            const RTCHit& hit = stream[i].hit;
            *hits++ = call.hit_of(rays[first + i], stream[i].ray.tfar, hit.Ng_x, hit.Ng_y, hit.Ng_z);
        }
    }
}
#endif

struct Variant {
    const char* name;
    void (*trace)(Call, std::span<const Ray>, Hit*);
    bool coherent;
};

constexpr auto kPackets8 = trace_packets<RTCRayHit8, rtcIntersect8, rtcOccluded8>;
constexpr auto kPackets16 = trace_packets<RTCRayHit16, rtcIntersect16, rtcOccluded16>;

constexpr std::array kVariants{
    Variant{"single rays", trace_singly, false},
    Variant{"packets of 8", kPackets8, false},
    Variant{"packets of 16", kPackets16, false},
    Variant{"coherent packets of 8", kPackets8, true},
    Variant{"coherent packets of 16", kPackets16, true},
#if VOXSTAGE_EMBREE < 4
    Variant{"streams", trace_streams, false},
    Variant{"coherent streams", trace_streams, true},
#endif
};

}  // namespace

CpuPeer embree_peer(const Octree& tree, const SimdTarget& target, bool quick) {
    const RTCBuildQuality quality = quick ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH;
    std::shared_ptr<QuadScene> scene;
    const double build_ms = time_ms([&] { scene = std::make_shared<QuadScene>(tree, target, quality); });

    MethodInfo info{.name = "embree", .variants = {}, .bytes = scene->bytes(), .build_ms = build_ms};
    for (const Variant& variant : kVariants)
        info.variants.push_back(fmt::format("{}, {} quads", variant.name, scene->quad_count()));
    return {info, [scene](const RayCall& call) {
                const Variant& variant = kVariants.at(call.variant);
                variant.trace(Call(scene->get(), call.query, variant.coherent), call.rays,
                              static_cast<Hit*>(call.results));
            }};
}

std::string embree_version() {
    return RTC_VERSION_STRING;
}

}  // namespace voxstage::bench
