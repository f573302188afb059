find_package(ZLIB REQUIRED)

voxstage_test(files voxstage_app ZLIB::ZLIB)
target_sources(test-files PRIVATE ../io/samples.cpp)
