#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace voxstage::test {

/// A file of the checkout: under $VOXSTAGE_SOURCE, which CTest sets, or else the working directory.
std::filesystem::path source_path(std::string_view name);

/// A file of the corpus of real scenes: under $VOXSTAGE_CORPUS, or else ../shared/corpus from the checkout.
std::filesystem::path corpus_path(std::string_view name);

std::string read_file(const std::filesystem::path& path);

/// Whether a command of the shell succeeds.
bool run_shell(const std::string& command);

/// A fresh folder that is removed with its contents.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

    /// Creates a file in the folder and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace voxstage::test
