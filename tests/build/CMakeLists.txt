voxstage_test(build)
