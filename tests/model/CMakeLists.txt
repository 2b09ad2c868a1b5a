find_package(TBB REQUIRED)
perftrack_add_test(model TBB::tbb)
