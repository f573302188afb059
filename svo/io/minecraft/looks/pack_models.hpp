#pragma once

#include "svo/io/minecraft/block_state.hpp"
#include "svo/io/minecraft/looks/pack_files.hpp"

namespace voxstage::minecraft {

/// Where a blockstate chooses among models at random, a block has this many looks.
inline constexpr int kVariants = 4;

/// Reads the packs' blockstates and models.
class PackModels {
public:
    explicit PackModels(PackFiles& files);
    ~PackModels();

    /// One model or kVariants, whose faces name their textures as resources. None if the packs do not
    /// describe the block, if the game draws it by code as it does a chest, or with a complaint if a file is
    /// wrong.
    std::vector<Model> find(const BlockState& state);

private:
    class Reader;

    std::unique_ptr<Reader> reader_;
};

}  // namespace voxstage::minecraft
