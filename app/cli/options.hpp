#pragma once

#include <optional>
#include <string>

#include "app/cli/command.hpp"
#include "app/common/camera_choice.hpp"
#include "app/common/looks.hpp"
#include "app/files/profile_log.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/settings.hpp"

// The options that several commands share. Each group fills in a struct, which must outlive it.
namespace voxstage {

struct SceneOptions {
    std::string source;
    LoadOptions load;
};

struct FilmOptions {
    std::optional<std::uint32_t> samples;  // By default the shading chooses.
    DevelopSettings develop;
};

struct EngineOptions {
    BackendChoice backend = BackendChoice::automatic;
    Engine engine;
    int threads = 0;  // 0: all.

    std::optional<ThreadLimit> thread_limit() const {
        return threads > 0 ? std::make_optional<ThreadLimit>(threads) : std::nullopt;
    }
};

/// --look, and the options that change it whether they come before it or after.
class LookOptions {
public:
    OptionGroup group(CameraChoice& camera);
    /// Has apply() take the options of `group` again.
    OptionGroup over_look(OptionGroup group);

    /// Once `render` has its camera. It and `develop` must be what those options fill in.
    void apply(const SceneData& scene, RenderSettings& render, DevelopSettings& develop) const;

    std::optional<NamedLook> look;

private:
    std::vector<std::function<void()>> given_;
};

OptionGroup scene_options(SceneOptions& to, Option::Count scene = Option::Count::required);
OptionGroup minecraft_options(LoadOptions& load);
OptionGroup camera_options(CameraChoice& to);
OptionGroup image_options(RenderSettings& to);
OptionGroup light_options(RenderSettings& to);
OptionGroup film_options(FilmOptions& to);
OptionGroup engine_options(EngineOptions& to);
OptionGroup timing_options(ProfilePaths& to);

void add_source_space(OptionGroup& group, Space& to);
void add_smooth_normals(OptionGroup& group, Normals& to);
void add_threads(OptionGroup& group, int& to);

}  // namespace voxstage
