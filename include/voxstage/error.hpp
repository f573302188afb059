#pragma once

#include <stdexcept>

#include "voxstage/export.hpp"

namespace voxstage {

/// A failure whose message is written for the user, and names the file if there is one.
class VOXSTAGE_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A wrong call: a setting is out of range, or a buffer does not fit. Bad geometry is a plain Error.
class VOXSTAGE_API UsageError : public Error {
public:
    using Error::Error;
};

/// There is no usable GPU, or a CUDA call failed, for lack of memory perhaps. The CPU can take over.
class VOXSTAGE_API GpuError : public Error {
public:
    using Error::Error;
};

/// Thrown out of long work when its Progress is cancelled.
class VOXSTAGE_API Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace voxstage
