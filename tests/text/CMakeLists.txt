perftrack_add_test(text)
