#include "schedulers/residency.hpp"

#include <boost/test/unit_test.hpp>

using namespace asterism::detail;
using Places = std::vector<std::size_t>;

BOOST_AUTO_TEST_SUITE(residency)

BOOST_AUTO_TEST_CASE(a_copy_adds_a_holder_and_a_write_leaves_one) {
  Residency place(100);
  place.copy_to(1, 10, 60);
  place.keep_on(mask_of_node(2), 50, 70);
  BOOST_TEST(place.missing_on(host_node, 0, 100) == 20U);
  BOOST_TEST(place.missing_on(1, 0, 100) == 60U);
  BOOST_TEST(place.missing_on(2, 55, 80) == 10U);
  BOOST_TEST(place.seams() == (Places{10, 50, 70}));
}

BOOST_AUTO_TEST_CASE(a_probe_of_the_cpus_leaves_no_seam_on_a_device) {
  Residency place(100);
  place.keep_on(mask_of_node(1), 0, 100);
  place.copy_to(host_node, 90, 100);
  BOOST_TEST(place.seams().empty());
}

BOOST_AUTO_TEST_SUITE_END()
