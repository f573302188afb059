#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "svo/util/error.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage::test {

std::filesystem::path source_path(std::string_view name) {
    const char* chosen = std::getenv("VOXSTAGE_SOURCE");
    return std::filesystem::absolute(chosen != nullptr ? chosen : ".") / name;
}

std::filesystem::path corpus_path(std::string_view name) {
    const char* chosen = std::getenv("VOXSTAGE_CORPUS");
    return (chosen != nullptr ? std::filesystem::path(chosen) : source_path("../shared/corpus")) / name;
}

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw failure("{}: cannot open", path.string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return std::move(bytes).str();
}

bool run_shell(const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): the tests write the command themselves.
    return std::system(command.c_str()) == 0;
}

TempFolder::TempFolder() {
    std::string name = std::filesystem::temp_directory_path() / "voxstage-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw failure("{}: cannot create", name);
    path_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(std::string_view name, std::string_view bytes) const {
    OutputFile file(path_ / name);
    file.write(bytes);
    file.commit();
    return path_ / name;
}

}  // namespace voxstage::test
