#pragma once

#include <array>
#include <unordered_map>

#include "svo/tree/run_index.hpp"

namespace voxstage {

/// Remembers what became of some nodes. Without it, work on a tree that shares would follow the places at
/// which a node is reached, and not what is stored.
template <std::size_t kWords, class Result>
class Memo {
public:
    /// The nodes' masks and links, and whatever else the result depends on.
    using Key = std::array<std::uint64_t, kWords>;

    template <class Compute>
    Result get(const Key& key, Compute compute) {
        if (const auto found = results_.find(key); found != results_.end()) return found->second;
        return results_.emplace(key, compute()).first->second;
    }

private:
    struct Hash {
        std::size_t operator()(const Key& key) const { return hash_items<std::uint64_t>(key); }
    };

    std::unordered_map<Key, Result, Hash> results_;
};

}  // namespace voxstage
