voxstage_test(staging voxstage_cpu)
