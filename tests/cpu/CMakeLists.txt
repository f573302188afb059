voxstage_test(cpu voxstage_cpu)
