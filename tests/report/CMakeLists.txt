perftrack_add_test(report)
