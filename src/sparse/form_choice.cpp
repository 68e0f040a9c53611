#include <asterism/detail/form_choice.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

// Until both forms have been timed, they are compared by the bytes that they read, with these allowances.
constexpr double cost_of_gathering = 1.4;
constexpr double bytes_to_convert_an_entry = 60;
// A form that is held, or predicted to be this close, is tried once that costs so small a share of the time spent.
constexpr double worth_a_try = 1.5;
constexpr double share_for_tries = 0.05;
// Against a form that is not held and predicted to be this much slower, no time could change the choice.
constexpr double out_of_reach = 4;
constexpr double least_gain = 0.03;
constexpr std::size_t products_between_timings = 64;

Form other_than(Form form) { return form == Form::Dense ? Form::Sparse : Form::Dense; }

} // namespace

void FormChoice::restart(Form held, const Sizes& sizes) {
  if (products_ > 0) last_run_ = static_cast<double>(products_);
  products_ = 0;
  sizes_ = sizes;
  current_ = held;
  record(held).is_held = true;
  record(other_than(held)).is_held = false;
}

Form FormChoice::choose() {
  const Form other = other_than(current_);
  const double own_rate = measured_rate(current_);
  const double rate = own_rate > 0 ? own_rate : measured_rate(other) > 0 ? measured_rate(other) : 1;
  const bool is_known = measured_rate(other) > 0;
  const double own = rate * bytes_of_product(current_);
  const double rival = (is_known ? measured_rate(other) : rate) * bytes_of_product(other);
  const double conversion_rate = own_rate > 0 && record(other).conversion > 0 ? record(other).conversion : rate;
  const double conversion = record(other).is_held ? 0 : conversion_rate * bytes_of_conversion();
  // As many products are expected as the contents before had, or as these have had so far.
  const double done = static_cast<double>(products_);
  const bool pays = rival < (1 - least_gain) * own && (own - rival) * std::max(last_run_ - done, done) >= conversion;
  const bool is_tried = !is_known && (record(other).is_held || rival < worth_a_try * own) &&
                        conversion + 2 * rival <= share_for_tries * done * own;
  // A form that has just been taken up keeps its place until it has been timed.
  if ((own_rate > 0 || products_ == 0) && (pays || is_tried)) current_ = other;
  ++products_;
  ++record(current_).products;
  return current_;
}

bool FormChoice::wants_time() const {
  const Form other = other_than(current_);
  if (!record(other).is_held && bytes_of_product(other) > out_of_reach * bytes_of_product(current_)) return false;
  const std::size_t count = record(current_).products;
  return (count >= 2 && measured_rate(current_) == 0) || count % products_between_timings == 0;
}

void FormChoice::note_product(double seconds) {
  Record& own = record(current_);
  own.earlier = own.latest;
  own.latest = seconds / bytes_of_product(current_);
}

void FormChoice::note_conversion(Form to, double seconds) {
  record(to).is_held = true;
  record(to).conversion = seconds / bytes_of_conversion();
}

double FormChoice::bytes_of_product(Form form) const {
  return 1 + (form == Form::Dense ? sizes_.cells * sizes_.element_bytes
                                  : cost_of_gathering * sizes_.entries * (sizes_.element_bytes + 4) + 8 * sizes_.rows);
}

double FormChoice::bytes_of_conversion() const {
  return 2 * bytes_of_product(Form::Dense) + bytes_to_convert_an_entry * sizes_.entries;
}

// It takes two products, since one may have been slowed by a transfer or a kernel's build.
double FormChoice::measured_rate(Form form) const { return std::min(record(form).latest, record(form).earlier); }

} // namespace asterism::detail
