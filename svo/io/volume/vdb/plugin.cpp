#include "svo/io/volume/vdb/plugin.hpp"

decltype(&voxstage::read_vdb) voxstage_vdb_reader() {
    return voxstage::read_vdb;
}
