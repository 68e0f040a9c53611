// The adaptive matrix's decisions, with made-up times.
#include <asterism/detail/form_choice.hpp>

#include <boost/test/unit_test.hpp>

namespace {

using asterism::Form;
using asterism::detail::FormChoice;

// Of a million doubles. Gives how many of the products took the sparse form.
int sparse_products(Form given, double density, int products, double dense_seconds, double sparse_seconds) {
  FormChoice choice;
  choice.restart(given, {1e3, 1e6, density * 1e6, 8});
  bool holds_both = false;
  int sparse = 0;
  for (int product = 0; product < products; ++product) {
    const Form form = choice.choose();
    if (form != given && !std::exchange(holds_both, true)) choice.note_conversion(form, 5 * dense_seconds);
    if (choice.wants_time()) choice.note_product(form == Form::Dense ? dense_seconds : sparse_seconds);
    sparse += form == Form::Sparse ? 1 : 0;
  }
  return sparse;
}

} // namespace

BOOST_AUTO_TEST_SUITE(form_choice)

BOOST_AUTO_TEST_CASE(a_clear_gain_is_taken_at_once) {
  BOOST_TEST(sparse_products(Form::Dense, 0.001, 100, 1, 0.01) == 100);
  BOOST_TEST(sparse_products(Form::Sparse, 0.001, 100, 1, 0.01) == 100);
  BOOST_TEST(sparse_products(Form::Dense, 1, 100, 1, 1.7) == 0);
}

BOOST_AUTO_TEST_CASE(a_small_gain_waits_until_it_would_pay_for_the_conversion) {
  BOOST_TEST(sparse_products(Form::Dense, 0.4, 20, 1, 0.87) == 0);
  BOOST_TEST(sparse_products(Form::Dense, 0.4, 1000, 1, 0.87) > 900);
  BOOST_TEST(sparse_products(Form::Sparse, 1, 1000, 1, 1.7) < 20);
}

BOOST_AUTO_TEST_CASE(measured_times_overrule_the_prediction) {
  BOOST_TEST(sparse_products(Form::Dense, 0.1, 1000, 1, 3) < 300);
  BOOST_TEST(sparse_products(Form::Dense, 0.7, 1000, 1, 0.5) > 700);
}

BOOST_AUTO_TEST_CASE(products_are_timed_only_once_there_is_a_choice) {
  FormChoice choice;
  const auto timed_products = [&](double entries) {
    choice.restart(Form::Sparse, {1e3, 1e6, entries, 8});
    int timed = 0;
    for (int product = 0; product < 10; ++product) {
      BOOST_TEST((choice.choose() == Form::Sparse));
      if (choice.wants_time()) choice.note_product(++timed);
    }
    return timed;
  };
  BOOST_TEST(timed_products(1e3) == 0);
  BOOST_TEST(timed_products(4e5) == 2);
}

BOOST_AUTO_TEST_CASE(contents_that_change_before_each_product_are_not_converted_again_and_again) {
  FormChoice choice;
  int conversions = 0;
  for (int edit = 0; edit < 50; ++edit) {
    choice.restart(Form::Dense, {1e3, 1e6, 1e4, 8});
    if (choice.choose() == Form::Sparse) ++conversions;
  }
  BOOST_TEST(conversions == 1);
}

BOOST_AUTO_TEST_SUITE_END()
