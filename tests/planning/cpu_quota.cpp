#include "src/runtime/cpu_quota.hpp"

#include "support/temporary_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <fstream>
#include <map>

namespace {

// 0 for none.
std::size_t quota_with(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path / name).parent_path());
    std::ofstream(root.path / name) << text << '\n';
  }
  return asterism::detail::cpu_quota(root.path).value_or(0);
}

} // namespace

BOOST_AUTO_TEST_SUITE(cpu_quotas)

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

BOOST_AUTO_TEST_SUITE_END()
