#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "svo/io/minecraft/looks/model.hpp"

namespace voxstage::minecraft {

/// The files of some resource packs, each a zip, a jar or a folder. Later packs cover earlier ones.
class PackFiles {
public:
    /// Throws Error, naming the pack, if one is not a pack.
    PackFiles(const std::vector<std::filesystem::path>& packs, Progress& progress);
    ~PackFiles();

    /// For the resource "mod:block/x" of the kind "models", with the ending ".json", that is the content of
    /// assets/mod/models/block/x.json. Nothing if no pack has it. Throws Error if it is damaged or too large.
    std::optional<std::string> read(std::string_view kind, std::string_view resource,
                                    std::string_view ending) const;

    /// A texture such as "block/stone": the first frame, if it is animated. Null if no pack has it, or with a
    /// complaint if it cannot be read.
    const Sprite* sprite(const std::string& resource);

    /// Notes what was wrong with a resource, for the one warning that warn() gives.
    void complain(std::string_view resource, std::string_view cause);
    void warn(Progress& progress) const;

private:
    class Pack;

    std::vector<Pack> packs_;
    std::map<std::string, std::optional<Sprite>> sprites_;
    std::map<std::string, std::string> complaints_;
};

}  // namespace voxstage::minecraft
