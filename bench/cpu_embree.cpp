// Embree traces the voxels' exposed faces as quads, through each of its kinds of call.

#include <array>
#include <atomic>
#include <numeric>

#if VOXSTAGE_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "bench/cpu_peer.hpp"
#include "svo/util/error.hpp"

namespace voxstage::bench {
namespace {

RawVector<glm::vec3> exposed_faces(const Octree& tree) {
    const OctreeView view = tree.view();
    RawVector<glm::vec3> corners;
    tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t /*voxel*/) {
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            glm::ivec3 out(0), u(0), v(0);
            out[axis] = u[(axis + 1) % 3] = v[(axis + 2) % 3] = 1;
            if (find_voxel(view, face % 2 == 0 ? cell - out : cell + out) != kNoVoxel) continue;
            const glm::ivec3 low = cell + out * (face % 2);
            for (const glm::ivec3 corner : {low, low + u, low + u + v, low + v}) corners.emplace_back(corner);
        }
    });
    return corners;
}

class QuadScene {
public:
    QuadScene(const Octree& tree, const SimdTarget& target, RTCBuildQuality quality)
        : device_(rtcNewDevice(target.name == "AVX-512" ? "frequency_level=simd512"
                               : target.name == "AVX2"  ? "max_isa=avx2"
                                                        : "max_isa=sse2"),
                  rtcReleaseDevice),
          corners_(exposed_faces(tree)),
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
    float t_of(const Ray& ray, float end) const {
        if (end == ray.t_max) return kInfinity;
        return query == Query::any ? 0 : end;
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

void trace_singly(Call call, std::span<const Ray> rays, float* t) {
    for (const Ray& ray : rays) {
        RTCRayHit one;
        set_ray(one, ray);
        call.trace(rtcIntersect1, rtcOccluded1, one);
        *t++ = call.t_of(ray, one.ray.tfar);
    }
}

template <class Packet, auto kIntersect, auto kOccluded>
void trace_packets(Call call, std::span<const Ray> rays, float* t) {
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
        for (std::size_t i = 0; i < count; ++i) *t++ = call.t_of(rays[first + i], to.tfar[i]);
    }
}

#if VOXSTAGE_EMBREE < 4
void trace_streams(Call call, std::span<const Ray> rays, float* t) {
    std::array<RTCRayHit, 256> stream;
    for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
        const auto count = static_cast<unsigned>(std::min(stream.size(), rays.size() - first));
        for (unsigned i = 0; i < count; ++i) set_ray(stream[i], rays[first + i]);
        if (call.query == Query::any) {
            rtcOccluded1M(call.scene, &call.context, &stream[0].ray, count, sizeof(RTCRayHit));
        } else {
            rtcIntersect1M(call.scene, &call.context, stream.data(), count, sizeof(RTCRayHit));
        }
        for (unsigned i = 0; i < count; ++i) *t++ = call.t_of(rays[first + i], stream[i].ray.tfar);
    }
}
#endif

struct Variant {
    const char* name;
    void (*trace)(Call, std::span<const Ray>, float*);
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

std::vector<CpuPeer> embree_peers(const Octree& tree, const SimdTarget& target, bool quick) {
    const RTCBuildQuality quality = quick ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH;
    std::shared_ptr<QuadScene> scene;
    const double build_ms = time_ms([&] { scene = std::make_shared<QuadScene>(tree, target, quality); });

    std::vector<CpuPeer> peers;
    for (const Variant& variant : kVariants) {
        CpuPeer& peer = peers.emplace_back();
        peer.info = {
            .name = "embree", .variant = variant.name, .bytes = scene->bytes(), .build_ms = build_ms};
        peer.trace = [scene, variant](Query query, std::span<const Ray> rays, float* t) {
            variant.trace(Call(scene->get(), query, variant.coherent), rays, t);
        };
    }
    return peers;
}

}  // namespace voxstage::bench
