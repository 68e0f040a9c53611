#pragma once

#include <filesystem>

namespace asterism::detail {

// StarPU measures the buses at its first start, and aborts if it cannot write those figures or later finds them damaged
// or half written. One of these must exist around its start.
class BusFilesGuard {
public:
  BusFilesGuard();
  BusFilesGuard(const BusFilesGuard&) = delete;
  BusFilesGuard& operator=(const BusFilesGuard&) = delete;
  ~BusFilesGuard();

  // A temporary folder that StarPU must use instead of the usual one, or empty.
  [[nodiscard]] const std::filesystem::path& substitute() const { return substitute_; }
  [[nodiscard]] bool must_measure() const { return must_measure_; }
  // StarPU has started, so its files are good.
  void vouch_for_files() const;

private:
  [[nodiscard]] bool claim_folder();
  void make_substitute();
  void start_afresh(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  std::filesystem::path substitute_;
  int lock_ = -1;
  bool must_measure_ = false;
};

} // namespace asterism::detail
