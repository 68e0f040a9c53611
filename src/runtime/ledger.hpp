// The counters behind report().
#pragma once

#include "schedulers/spin_lock.hpp"
#include "src/runtime/machine.hpp"

#include <asterism/report.hpp>

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace asterism::detail {

// One for each skeleton name. It is never destroyed.
class Account {
public:
  explicit Account(const std::string& name);

  // Calls with the same `signature`, unless that is 0, have the same reasons.
  void add_call(const ByKind<std::string>& left_out, std::uint64_t signature = 0);
  void add_tasks(Device kind, std::size_t tasks, std::size_t elements, double seconds);
  void add_bytes(std::size_t bytes);
  void add_fused_calls(std::size_t calls);
  void add_specialised_calls(std::size_t calls);
  void add_calls_in_place(std::size_t calls);
  void note_fusion(const Account& neighbour);
  void note_no_fusion(std::string_view why);
  void note_prediction();
  void note_no_prediction(const std::string& why);

  [[nodiscard]] SkeletonReport snapshot() const;
  [[nodiscard]] const std::string& name() const { return totals_.name; }
  // The name without the characters that would break a line of StarPU's own trace.
  [[nodiscard]] const char* task_name() const { return task_name_.c_str(); }

private:
  std::string task_name_;
  mutable SpinLock mutex_;
  SkeletonReport totals_;
  std::uint64_t latest_signature_ = 0;
};

struct ReportCounters {
  std::mutex mutex;
  std::deque<Account> accounts;
  std::unordered_map<std::string, Account*> by_name;
  std::atomic<std::size_t> bytes_to_devices = 0;
  std::atomic<std::size_t> bytes_to_host = 0;
  std::atomic<std::size_t> bytes_to_ranks = 0;
};

ReportCounters& report_counters();

Account& account_named(const std::string& name);

// `account` is null for a transfer that no task asked for.
void count_transfer(Account* account, std::size_t bytes, bool to_host);
// To another rank.
void count_sent(std::size_t bytes);

Report report_so_far();
void print_report_if_asked();

} // namespace asterism::detail
