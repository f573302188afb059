cmake_minimum_required(VERSION 3.25)
project(voxstage_examples LANGUAGES CXX)

find_package(voxstage 0.1 REQUIRED)

foreach(example IN ITEMS lidar render)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE voxstage::voxstage)
endforeach()
