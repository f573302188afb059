voxstage_test(tree)
