voxstage_test(render voxstage_cpu voxstage_io)
