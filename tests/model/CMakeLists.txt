find_package(TBB REQUIRED)
perftrack_add_test(model TBB::tbb)
target_sources(model_test PRIVATE ${PROJECT_SOURCE_DIR}/perftrack/model/function_name.cpp)
