voxstage_test(gpu voxstage_gpu)
