#include "app/files/video_writer.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/common/signals.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// No shell sees the arguments. Without `input`, it gets none.
pid_t start_ffmpeg(std::vector<std::string> arguments, int input, const std::filesystem::path& video) {
    arguments.insert(arguments.begin(), {"ffmpeg", "-loglevel", "error"});
    std::vector<char*> words(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (input >= 0) posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t process = 0;
    const int error = posix_spawnp(&process, "ffmpeg", &files, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error == 0) return process;
    throw failure(
        "{}: GIF and MP4 are written by ffmpeg, which cannot be run: {}. Install it (apt install ffmpeg), or "
        "write frames with -o frame_%04d.png",
        video.string(), std::strerror(error));
}

bool ends_well(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

std::vector<std::string> encoding_of(const std::filesystem::path& path) {
    // One palette for all frames, and a dither that stands still, keep a GIF from flickering.
    if (lower_case(path.extension().string()) == ".gif")
        return {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "-f",
                "gif"};
    // What every player and website takes: H.264 with even sides, in the colours of HD video.
    return {"-vf",
            "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,format=yuv420p",
            "-colorspace",
            "bt709",
            "-color_primaries",
            "bt709",
            "-color_trc",
            "iec61966-2-1",
            "-crf",
            "17",
            "-movflags",
            "+faststart",
            "-f",
            "mp4"};
}

}  // namespace

bool is_video(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".gif" || extension == ".mp4";
}

void require_ffmpeg(const std::filesystem::path& video) {
    ends_well(start_ffmpeg({"-version"}, -1, video));
}

VideoWriter::VideoWriter(const std::filesystem::path& path, glm::ivec2 size, double frames_per_second)
    : file_(path), size_(size) {
    std::vector<std::string> arguments = encoding_of(path);
    arguments.insert(arguments.begin(), {"-f", "rawvideo", "-pixel_format", "rgba", "-video_size",
                                         fmt::format("{}x{}", size.x, size.y), "-framerate",
                                         fmt::to_string(frames_per_second), "-i", "pipe:0"});
    arguments.insert(arguments.end(), {"-y", "file:" + file_.working_path().string()});
    // Unlike a pipe, a socket can be written without SIGPIPE should ffmpeg end.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail();
    try {
        ffmpeg_ = start_ffmpeg(std::move(arguments), ends[1], path);
    } catch (const Error&) {
        for (const int end : ends) close(end);
        throw;
    }
    close(ends[1]);
    input_ = ends[0];
}

VideoWriter::~VideoWriter() {
    close(input_);
    if (ffmpeg_ == 0) return;
    kill(ffmpeg_, SIGKILL);
    ends_well(ffmpeg_);
}

void VideoWriter::write_rows(std::span<const Rgba8> pixels, glm::ivec2 frame_size) {
    if (frame_size != size_)
        throw failure("{}: the frames differ in size; give a --size", file_.path().string());
    for (std::span<const std::byte> rest = std::as_bytes(pixels); !rest.empty();) {
        const ssize_t sent = send(input_, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) fail();
        rest = rest.subspan(std::max<ssize_t>(sent, 0));
    }
}

void VideoWriter::commit() {
    shutdown(input_, SHUT_WR);
    if (!ends_well(std::exchange(ffmpeg_, 0))) fail();
    file_.commit();
}

void VideoWriter::fail() const {
    if (has_deferred_signal()) throw Cancelled();  // Ctrl-C reaches ffmpeg too.
    throw failure("{}: ffmpeg could not write it", file_.path().string());
}

}  // namespace voxstage
