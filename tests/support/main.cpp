#define BOOST_TEST_MODULE asterism
#include <boost/test/unit_test.hpp>
