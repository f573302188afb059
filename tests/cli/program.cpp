#include "tests/cli/program.hpp"

#include <array>
#include <csignal>
#include <sstream>

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

#include "svo/io/volume/npy.hpp"
#include "svo/util/error.hpp"

namespace voxstage::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

/// The program lies beside this test's own, wherever the two have been moved.
std::string program_path() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("voxstage").string();
}

int wait_for(int process) {
    int status = 0;
    waitpid(process, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Sandbox::Sandbox() {
    std::string scene;
    for (int i = 0; i < 8 * 6; ++i) scene += fmt::format("{} {} 0 808080\n", i % 8, i / 8);
    for (int z = 1; z < 4; ++z) scene += fmt::format("2 3 {} ff0000\n", z);
    write("scene.txt", scene);
}

int Sandbox::start(const std::string& command, bool with_gpu, const std::string& errors) const {
    std::vector<std::string> words{"env",
                                   "-C",
                                   path(),
                                   "--default-signal",
                                   "-uDISPLAY",
                                   "-uWAYLAND_DISPLAY",
                                   "-uXDG_RUNTIME_DIR",
                                   "XDG_CONFIG_HOME=" + streams_.path().string()};
    if (!with_gpu) words.emplace_back("CUDA_VISIBLE_DEVICES=");
    words.push_back(program_path());
    for (const std::string& word : split(command, ' ')) {
        if (!word.empty()) words.push_back(word);
    }
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), kWrite, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), kWrite, 0600);
    int process = 0;
    const int error = posix_spawnp(&process, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw failure("cannot start {}", program_path());
    return process;
}

Outcome Sandbox::run(const std::string& command, bool with_gpu) const {
    const int status = wait_for(start(command, with_gpu, streams_ / "err"));
    return {status, read_file(streams_ / "out"), read_file(streams_ / "err")};
}

std::string Sandbox::succeed(const std::string& command) const {
    const Outcome outcome = run(command);
    if (outcome.status != 0) throw failure("`{}` ended with {}: {}", command, outcome.status, outcome.err);
    return outcome.out;
}

Outcome Sandbox::interrupt(const std::string& command, const std::string& text, int signal) const {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) throw failure("no terminal");
    const int process = start(command, true, ptsname(terminal));
    Outcome outcome;
    std::array<char, 256> bytes{};
    for (ssize_t count = 0; (count = ::read(terminal, bytes.data(), bytes.size())) > 0;) {
        outcome.err.append(bytes.data(), count);
        if (outcome.err.find(text) != std::string::npos) kill(process, signal);
    }
    outcome.status = wait_for(process);
    close(terminal);
    return outcome;
}

std::set<std::string> Sandbox::files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path()))
        names.insert(entry.path().filename());
    return names;
}

Image<unsigned char> Sandbox::read_png(const std::string& name) const {
    Image<unsigned char> image;
    stbi_uc* values = stbi_load((*this / name).c_str(), &image.width, &image.height, &image.channels, 0);
    if (values == nullptr) throw failure("{} is not a PNG", name);
    image.values.assign(values, values + image.width * image.height * image.channels);
    stbi_image_free(values);
    return image;
}

Image<double> Sandbox::read_exr(const std::string& name, const std::string& channels) const {
    Imf::InputFile file((*this / name).c_str());
    const Imath::Box2i box = file.header().dataWindow();
    const int width = box.max.x + 1;
    const int height = box.max.y + 1;
    std::vector<float> values(width * height * channels.size());
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        buffer.insert(channels.substr(i, 1),
                      Imf::Slice::Make(Imf::FLOAT, &values[i], box, channels.size() * sizeof(float)));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(0, box.max.y);
    return {width, height, static_cast<int>(channels.size()), {values.begin(), values.end()}};
}

Image<double> Sandbox::read_npy(const std::string& name) const {
    const std::string bytes = read(name);
    const NpyHeader header = read_npy_header(InputFile(*this / name));
    const auto side = [&](std::size_t i) {
        return i < header.shape.size() ? static_cast<int>(header.shape[i]) : 1;
    };
    Image<double> image{side(1), side(0), side(2), std::vector<double>(side(0) * side(1) * side(2))};
    header.decode(bytes.data() + header.data_offset, image.values);
    return image;
}

Rows split_csv(const std::string& text) {
    Rows rows;
    for (const std::string& line : split(text, '\n')) {
        if (!line.empty()) rows.push_back(split(line, ','));
    }
    return rows;
}

std::string json_at(const std::string& text, const std::string& pointer) {
    return nlohmann::json::parse(text).at(nlohmann::json::json_pointer(pointer)).dump();
}

std::size_t json_size(const std::string& text, const std::string& pointer) {
    return nlohmann::json::parse(json_at(text, pointer)).size();
}

}  // namespace voxstage::test
