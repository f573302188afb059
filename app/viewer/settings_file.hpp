#pragma once

#include "app/viewer/preferences.hpp"

namespace voxstage::viewer {

/// The user's settings file, which other windows may share. One that cannot be understood is left alone.
class SettingsFile {
public:
    SettingsFile(std::filesystem::path path, bool read_only);

    /// As read, or as last given to save().
    const Preferences& saved() const { return saved_; }
    /// Why the file is not used, if it is not.
    const std::string& complaint() const { return complaint_; }

    /// Keeps the views that other windows have saved meanwhile. Throws Error.
    void save(const Preferences& preferences);

private:
    std::filesystem::path path_;
    bool read_only_;
    Preferences saved_;
    std::string complaint_;
};

}  // namespace voxstage::viewer
