#include "src/runtime/ledger.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail {
namespace {

constexpr ByKind<DeviceReport SkeletonReport::*> device_reports{
    {&SkeletonReport::cpu, &SkeletonReport::cuda, &SkeletonReport::opencl}};

} // namespace

Account::Account(const std::string& name) : task_name_(name) {
  totals_.name = name;
  std::ranges::replace_if(task_name_, [](unsigned char c) { return c <= ' ' || c == '"'; }, '_');
}

void Account::add_call(const ByKind<std::string>& left_out, std::uint64_t signature) {
  const std::lock_guard lock(mutex_);
  ++totals_.calls;
  if (std::exchange(latest_signature_, signature) == signature && signature != 0) return;
  for (const Device kind : all_kinds) (totals_.*device_reports[kind]).left_out = left_out[kind];
}

void Account::add_tasks(Device kind, std::size_t tasks, std::size_t elements, double seconds) {
  const std::lock_guard lock(mutex_);
  DeviceReport& device = totals_.*device_reports[kind];
  device.tasks += tasks;
  device.elements += elements;
  device.seconds += seconds;
}

void Account::add_bytes(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  totals_.bytes_moved += bytes;
}

void Account::add_fused_calls(std::size_t calls) {
  const std::lock_guard lock(mutex_);
  totals_.fused_calls += calls;
}

void Account::add_specialised_calls(std::size_t calls) {
  const std::lock_guard lock(mutex_);
  totals_.specialised_calls += calls;
}

void Account::add_calls_in_place(std::size_t calls) {
  const std::lock_guard lock(mutex_);
  totals_.calls_in_place += calls;
}

void Account::note_fusion(const Account& neighbour) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(totals_.fused_with, neighbour.name()) == 0) totals_.fused_with.push_back(neighbour.name());
}

void Account::note_no_fusion(std::string_view why) {
  const std::lock_guard lock(mutex_);
  totals_.not_fused = why;
}

void Account::note_prediction() {
  const std::lock_guard lock(mutex_);
  ++totals_.predicted_calls;
}

void Account::note_no_prediction(const std::string& why) {
  const std::lock_guard lock(mutex_);
  totals_.not_predicted = why;
}

SkeletonReport Account::snapshot() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

Account& account_named(const std::string& name) {
  auto& counters = report_counters();
  const std::lock_guard lock(counters.mutex);
  Account*& account = counters.by_name[name];
  if (account == nullptr) account = &counters.accounts.emplace_back(name);
  return *account;
}

void count_transfer(Account* account, std::size_t bytes, bool to_host) {
  auto& counters = report_counters();
  (to_host ? counters.bytes_to_host : counters.bytes_to_devices) += bytes;
  if (account != nullptr) account->add_bytes(bytes);
}

void count_sent(std::size_t bytes) { report_counters().bytes_to_ranks += bytes; }

Report report_so_far() {
  auto& counters = report_counters();
  const std::lock_guard lock(counters.mutex);
  Report report{{}, counters.bytes_to_devices, counters.bytes_to_host, counters.bytes_to_ranks};
  for (const Account& account : counters.accounts) report.skeletons.push_back(account.snapshot());
  return report;
}

} // namespace asterism::detail

namespace asterism {

const DeviceReport& SkeletonReport::on(Device kind) const { return this->*detail::device_reports[kind]; }

} // namespace asterism
