voxstage_test(schedule voxstage_cpu)
