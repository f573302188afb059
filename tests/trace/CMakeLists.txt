voxstage_test(trace)
