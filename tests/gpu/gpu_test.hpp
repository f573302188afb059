#pragma once

#include "gpu/gpu_backend.hpp"
#include "tests/support/test.hpp"

#define SKIP_WITHOUT_GPU() SKIP_UNLESS_GPU(!::voxstage::survey_gpus().gpus.empty())
