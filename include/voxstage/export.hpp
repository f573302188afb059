#pragma once

/// Marks what the shared library exports.
#define VOXSTAGE_API __attribute__((visibility("default")))
