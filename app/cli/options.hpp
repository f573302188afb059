#pragma once

#include <optional>
#include <string>

#include "app/cli/command.hpp"
#include "app/common/backend_choice.hpp"
#include "app/common/camera_choice.hpp"
#include "app/common/profile_log.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/settings.hpp"

// The options that several commands share. Each group fills in a struct, which must outlive it.
namespace voxstage {

struct SceneOptions {
    std::string source;
    LoadOptions load;
};

struct ImageOptions {
    RenderSettings render;
    DevelopSettings develop;
};

struct EngineOptions {
    BackendChoice backend = BackendChoice::automatic;
    Engine engine;
    int threads = 0;  // 0: all.
};

OptionGroup scene_options(SceneOptions& to, Option::Count scene = Option::Count::required);
OptionGroup camera_options(CameraChoice& to);
OptionGroup image_options(ImageOptions& to);
OptionGroup light_options(ImageOptions& to);
OptionGroup engine_options(EngineOptions& to);
OptionGroup timing_options(ProfilePaths& to);

Option source_space_option(bool& to);
Option threads_option(int& to);

}  // namespace voxstage
