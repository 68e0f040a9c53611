#pragma once

#include <string>

namespace asterism::tools {

// On standard error. A terminal gets one line that changes, and a log a line for each tenth.
class ProgressBar {
public:
  explicit ProgressBar(std::string title);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double part_done, const std::string& step);

private:
  std::string title_;
  bool is_terminal_;
  int tenths_shown_ = -1;
};

} // namespace asterism::tools
