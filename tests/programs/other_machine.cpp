// Run with modest_opencl.cpp preloaded, and built with an unsigned char, as on ARM.
#include "support/harness.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/by_key.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/scan.hpp>
#include <asterism/strings.hpp>

using ast::Device;

namespace {

static_assert(std::is_unsigned_v<char>);

ASTERISM_FUNCTION(int, as_char, (int x), {
  const char letter = (char)x;
  const signed char small = (signed char)x;
  return 1000 * letter + small + (letter == '\xC8' ? 1 : 0);
});
ASTERISM_FUNCTION(int, first_byte, (ast::Vec<char> text), { return text(0); });
ASTERISM_FUNCTION(float, halved, (ast::Region1D<float> r), { return sqrt(r(-1) * r(1)) * 0.5f; });
ASTERISM_FUNCTION(float, through_a_literal, (float x), { return (float)((x + 1e9) - 1e9); });
ASTERISM_FUNCTION(float, root_of, (int x), { return (float)(sqrt(x) - 4096); });

} // namespace

BOOST_AUTO_TEST_CASE(a_char_has_the_hosts_sign) {
  ast::Vector<int> out(1);
  ast::Map(as_char).on(Device::OpenCl)(out, ast::Vector<int>{200});
  check_elements(out, {200000 - 56 + 1});
  ast::Map(first_byte).on(Device::OpenCl)(out, ast::Strings(std::vector<std::string>{"\xC8"}));
  check_elements(out, {200});
}

BOOST_AUTO_TEST_CASE(floats_and_integers_need_no_doubles) {
  ast::Vector<float> x(5, 4);
  ast::MapOverlap(halved).radius(1).on(Device::OpenCl)(x, x);
  ast::Scan(std::plus<>{}).on(Device::OpenCl)(x, x);
  BOOST_TEST(ast::Reduce(ast::maximum).on(Device::OpenCl)(x) == 10);
  BOOST_TEST(ast::max_element(ast::Vector<int>{1, 7, 3}).index == 1U);
  BOOST_TEST(ast::report().at("max_element").opencl.left_out.empty());
}

BOOST_AUTO_TEST_CASE(a_call_that_needs_doubles_is_left_to_the_cpus) {
  ast::Vector<float> out(1);
  ast::Map(through_a_literal).name("literal")(out, ast::Vector<float>{1.5F});
  check_elements(out, {1.5F});
  BOOST_TEST(ast::report().at("literal").opencl.left_out.find("through_a_literal") != std::string::npos);
  check_refused([&] { ast::Map(through_a_literal).on(Device::OpenCl)(out, out); }, {"no doubles"});
  check_refused([&] { ast::Map(root_of).on(Device::OpenCl)(out, ast::Vector<int>{1}); }, {"no doubles"});
  BOOST_TEST(ast::Reduce(std::plus<>{}).name("doubles")(ast::Vector<double>(3, 0.5)) == 1.5);
  BOOST_TEST(!ast::report().at("doubles").opencl.left_out.empty());
}

BOOST_AUTO_TEST_CASE(only_totals_of_64_bits_need_such_atomics) {
  const ast::Vector<int> keys{1, 0, 1};
  ast::Vector<int> narrow(2);
  ast::ReduceByKey(std::plus<>{}).on(Device::OpenCl).into(narrow, keys, ast::Vector<int>{1, 2, 3});
  check_elements(narrow, {2, 4});
  ast::Vector<long> wide(2);
  const ast::Vector<long> values{1L << 40, 2, 3};
  ast::ReduceByKey(std::plus<>{}).into(wide, keys, values);
  check_elements(wide, {2, (1L << 40) + 3});
  check_refused([&] { ast::ReduceByKey(std::plus<>{}).on(Device::OpenCl).into(wide, keys, values); },
                {"no 64-bit atomics"});
}
