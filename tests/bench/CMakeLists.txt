if(TARGET voxstage-bench)
    add_test(NAME "bench: the peers find our hits, and the report has every row"
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.sh $<TARGET_FILE:voxstage-bench>)
endif()
