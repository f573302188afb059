#include "svo/io/vox/quantise.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace voxstage {
namespace {

/// The voxels whose attributes have one key.
struct Bin {
    std::uint32_t key = 0;
    double count = 0;
    glm::dvec3 sum{0};

    std::uint8_t material() const { return static_cast<std::uint8_t>(key >> 24); }
    glm::dvec3 mean() const { return sum / count; }
};

std::uint32_t key_of(Attribute attribute, int dropped_bits) {
    return std::bit_cast<std::uint32_t>(attribute) & ~(0x010101U * ((1U << dropped_bits) - 1));
}

/// Sorted by key, and so by material. Nothing, if there are too many to work with quickly.
std::optional<std::vector<Bin>> histogram(const SceneData& scene, int dropped_bits) {
    constexpr std::size_t kMaxBins = 1 << 16;
    const AttributeView attributes = scene.attributes.view();
    std::unordered_map<std::uint32_t, Bin> by_key;
    Bin* bin = nullptr;
    const auto has_room = [&](const Cursor&) { return by_key.size() <= kMaxBins; };
    scene.tree.root().search(has_room, [&](glm::ivec3 /*cell*/, std::uint32_t slot) {
        const Attribute attribute = attributes[slot];
        const std::uint32_t key = key_of(attribute, dropped_bits);
        if (bin == nullptr || bin->key != key) bin = &by_key.try_emplace(key, Bin{key}).first->second;
        bin->count += 1;
        bin->sum += glm::dvec3(attribute.r, attribute.g, attribute.b);
    });
    if (by_key.size() > kMaxBins) return std::nullopt;
    std::vector<Bin> bins;
    bins.reserve(by_key.size());
    for (const auto& entry : by_key) bins.push_back(entry.second);
    std::sort(bins.begin(), bins.end(), [](const Bin& a, const Bin& b) { return a.key < b.key; });
    return bins;
}

/// The bins that share a palette entry.
struct Cluster {
    std::span<Bin> bins;
    glm::dvec3 mean{0};
    int widest_channel = 0;
    double error = 0;  // Squared, in that channel, over all voxels.

    explicit Cluster(std::span<Bin> members) : bins(members) {
        Bin total;
        for (const Bin& bin : bins) {
            total.count += bin.count;
            total.sum += bin.sum;
        }
        mean = total.mean();
        glm::dvec3 errors(0);
        for (const Bin& bin : bins) errors += bin.count * (bin.mean() - mean) * (bin.mean() - mean);
        for (int channel = 1; channel < 3; ++channel) {
            if (errors[channel] > errors[widest_channel]) widest_channel = channel;
        }
        error = errors[widest_channel];
    }
};

std::vector<Cluster> cluster_by_material(std::span<Bin> bins, std::size_t max_clusters) {
    std::vector<Cluster> clusters;
    while (!bins.empty()) {
        const auto is_same = [&](const Bin& bin) { return bin.material() == bins.front().material(); };
        const bool is_last = clusters.size() + 1 == max_clusters;
        const auto end = is_last ? bins.end() : std::partition_point(bins.begin(), bins.end(), is_same);
        clusters.emplace_back(std::span(bins.begin(), end));
        bins = {end, bins.end()};
    }
    return clusters;
}

/// Cuts the cluster with the most error at its mean. False if none has any.
bool split_worst(std::vector<Cluster>& clusters) {
    const auto worst = std::max_element(clusters.begin(), clusters.end(),
                                        [](const Cluster& a, const Cluster& b) { return a.error < b.error; });
    if (worst == clusters.end() || worst->error == 0) return false;
    const std::span<Bin> bins = worst->bins;
    const int channel = worst->widest_channel;
    const auto middle = std::partition(
        bins.begin(), bins.end(), [&](const Bin& bin) { return bin.mean()[channel] < worst->mean[channel]; });
    if (middle == bins.begin() || middle == bins.end()) return false;
    *worst = Cluster({bins.begin(), middle});
    clusters.emplace_back(std::span(middle, bins.end()));
    return true;
}

}  // namespace

Quantiser::Quantiser(const SceneData& scene, std::size_t max_entries) {
    std::optional<std::vector<Bin>> bins;
    while (!(bins = histogram(scene, dropped_bits_))) ++dropped_bits_;
    is_exact_ = dropped_bits_ == 0 && bins->size() <= max_entries;

    std::vector<Cluster> clusters = cluster_by_material(*bins, max_entries);
    while (clusters.size() < max_entries && split_worst(clusters)) continue;
    for (const Cluster& cluster : clusters) {
        for (const Bin& bin : cluster.bins) index_by_key_[bin.key] = palette_.size();
        const glm::vec<3, std::uint8_t> colour(cluster.mean + 0.5);
        palette_.push_back({colour.x, colour.y, colour.z, cluster.bins.front().material()});
    }
}

std::size_t Quantiser::index_of(Attribute attribute) const {
    return index_by_key_.at(key_of(attribute, dropped_bits_));
}

}  // namespace voxstage
