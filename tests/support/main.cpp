#define BOOST_TEST_MODULE perftrack
#include <boost/test/unit_test.hpp>
