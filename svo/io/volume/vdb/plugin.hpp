#pragma once

#include "svo/io/core/formats.hpp"

// OpenVDB's library would make Python's import half as long again. So the module has the reader in a library
// of its own, and loads that for the first .vdb file.
extern "C" VOXSTAGE_API decltype(&voxstage::read_vdb) voxstage_vdb_reader();
