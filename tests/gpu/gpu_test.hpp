#pragma once

#include "gpu/gpu_backend.hpp"
#include "tests/support/test.hpp"

#define SKIP_WITHOUT_GPU() \
    if (::voxstage::survey_gpus().gpus.empty()) SKIP("no GPU: " << ::voxstage::survey_gpus().why_none)
