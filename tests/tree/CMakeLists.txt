find_package(TBB REQUIRED)
voxstage_test(tree TBB::tbb)
