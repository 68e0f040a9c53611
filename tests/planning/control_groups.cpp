#include "src/runtime/control_groups.hpp"

#include "support/temporary_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <fstream>
#include <map>

namespace {

using Files = std::map<std::string, std::string>;

auto read_from(const Files& files, const auto& read) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path / name).parent_path());
    std::ofstream(root.path / name) << text << '\n';
  }
  return read(root.path);
}

// 0 for none.
std::size_t quota_with(const Files& files) { return read_from(files, asterism::detail::cpu_quota).value_or(0); }

std::size_t spare_with(Files files) {
  files["proc/meminfo"] = "MemTotal: 900 kB\nMemFree: 10 kB\nMemAvailable: 500 kB";
  return read_from(files, asterism::detail::spare_memory);
}

} // namespace

BOOST_AUTO_TEST_SUITE(control_groups)

BOOST_AUTO_TEST_CASE(the_least_of_the_enclosing_groups_holds) {
  BOOST_TEST(quota_with({}) == 0U);
  BOOST_TEST(quota_with({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}) == 0U);
  BOOST_TEST(quota_with({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "200000 100000"}}) == 2U);
  BOOST_TEST(quota_with({{"proc/self/cgroup", "0::/jobs/a:b"},
                         {"sys/fs/cgroup/jobs/cpu.max", "250000 100000"},
                         {"sys/fs/cgroup/jobs/a:b/cpu.max", "800000 100000"}}) == 3U);
}

BOOST_AUTO_TEST_CASE(version_1_has_a_tree_for_each_controller) {
  const auto with_time = [](const std::string& time) {
    return quota_with({{"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n0::/"},
                       {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", time},
                       {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  };
  BOOST_TEST(with_time("50000") == 1U);
  BOOST_TEST(with_time("-1") == 0U);
}

BOOST_AUTO_TEST_CASE(spare_memory_is_the_least_that_the_machine_and_the_groups_leave) {
  const auto with_limit = [](const std::string& limit) {
    return spare_with({{"proc/self/cgroup", "0::/job"},
                       {"sys/fs/cgroup/job/memory.max", limit},
                       {"sys/fs/cgroup/job/memory.stat", "anon 3000\nfile 4000"}});
  };
  BOOST_TEST(with_limit("max") == 512000U);
  BOOST_TEST(with_limit("8000") == 5000U);
  BOOST_TEST(with_limit("2000") == 0U);
  BOOST_TEST(spare_with({{"proc/self/cgroup", "3:memory:/"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "8000"},
                         {"sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 1000"}}) == 7000U);
}

BOOST_AUTO_TEST_SUITE_END()
