find_package(hwy REQUIRED)

chase_add_tests(cpd_tests
  SOURCES
    build_test.cpp
    checks.cpp
    cut_test.cpp
    database_file_test.cpp
    database_test.cpp
    generator_test.cpp
    parallel_test.cpp
    shards_test.cpp
    support_test.cpp
    text_files_test.cpp
    verify_test.cpp
  LIBRARIES hwy::hwy)
