#include "tools/calibration/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <utility>

namespace asterism::tools {
namespace {

constexpr std::size_t width = 30;
constexpr const char* clear_line = "\r\033[K";

} // namespace

ProgressBar::ProgressBar(std::string title) : title_(std::move(title)), is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (is_terminal_) std::cerr << clear_line;
}

void ProgressBar::show(double part_done, const std::string& step) {
  const int percent = static_cast<int>(100 * std::clamp(part_done, 0.0, 1.0));
  if (std::exchange(tenths_shown_, percent / 10) == percent / 10 && !is_terminal_) return;
  const std::size_t filled = static_cast<std::size_t>(percent) * width / 100;
  std::cerr << (is_terminal_ ? clear_line : "") << title_ << " [" << std::string(filled, '#')
            << std::string(width - filled, '.') << "] " << std::setw(3) << percent << "% " << step
            << (is_terminal_ ? "" : "\n");
}

} // namespace asterism::tools
