// Decides whether a matrix is multiplied in its dense form or its sparse one.
#pragma once

#include <array>
#include <cstddef>

namespace asterism {

enum class Form { Dense, Sparse };

namespace detail {

class FormChoice {
public:
  struct Sizes {
    double rows, cells, entries, element_bytes;
  };

  // For new contents in that form. What is known of the machine's speed stays.
  void restart(Form held, const Sizes& sizes);

  // For the next product. If that form is not held, a conversion must come first.
  [[nodiscard]] Form choose();
  [[nodiscard]] Form current() const { return current_; }

  // Timing a product costs a wait, so few are timed.
  [[nodiscard]] bool wants_time() const;
  void note_product(double seconds);
  void note_conversion(Form to, double seconds);

private:
  struct Record {
    bool is_held = false;
    std::size_t products = 0;
    double latest = 0, earlier = 0; // seconds for a byte
    double conversion = 0;          // likewise, into this form
  };

  [[nodiscard]] Record& record(Form form) { return records_.at(static_cast<std::size_t>(form)); }
  [[nodiscard]] const Record& record(Form form) const { return records_.at(static_cast<std::size_t>(form)); }
  [[nodiscard]] double bytes_of_product(Form form) const;
  [[nodiscard]] double bytes_of_conversion() const;
  [[nodiscard]] double measured_rate(Form form) const;

  Sizes sizes_{};
  Form current_ = Form::Dense;
  std::array<Record, 2> records_{};
  std::size_t products_ = 0; // of these contents
  double last_run_ = 16;     // products that the contents before had, or a guess
};

} // namespace detail
} // namespace asterism
