// Takes the place of vdb.cpp in the Python module.

#include <dlfcn.h>

#include "svo/io/volume/vdb/plugin.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

SceneData read_vdb(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    void* const library = dlopen("$ORIGIN/libvoxstage_vdb.so", RTLD_NOW);
    void* const entry = library != nullptr ? dlsym(library, "voxstage_vdb_reader") : nullptr;
    if (entry == nullptr) throw failure("cannot load the reader of .vdb files: {}", dlerror());
    return reinterpret_cast<decltype(&voxstage_vdb_reader)>(entry)()(bytes, options, progress);
}

}  // namespace voxstage
