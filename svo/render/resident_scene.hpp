#pragma once

#include <memory>
#include <vector>

#include "svo/render/backend.hpp"
#include "svo/scene/scene_data.hpp"

namespace voxstage {

/// A scene in a backend's memory. Copies share it.
class ResidentScene {
public:
    ResidentScene(Backend& backend, std::shared_ptr<const SceneData> scene);

    const SceneData& host() const { return *scene_; }
    const TraceScene& view() const { return view_; }
    const Material* materials() const { return materials_; }

private:
    std::shared_ptr<const SceneData> scene_;
    std::vector<Memory> memory_;
    TraceScene view_;
    const Material* materials_ = nullptr;
};

}  // namespace voxstage
