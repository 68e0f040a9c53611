// usage: test-shortages CASE. Makes one thing fail, and computes.
#include "endurance/stand_ins.hpp"
#include "support/devices.hpp"

#include <asterism/error.hpp>
#include <asterism/map.hpp>
#include <asterism/portable.hpp>
#include <asterism/vector.hpp>

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace {

constexpr std::size_t size = std::size_t{1} << 22;

ASTERISM_FUNCTION(int, doubled, (int x), { return 2 * x; });

bool computes(std::size_t count) {
  ast::Vector<int> ones(count, 1);
  ones.pin();
  ast::Map(doubled).on(devices_under_test().back())(ones, ones);
  return std::ranges::count(ones.read(), 2) == std::ssize(ones);
}

void run_out_of_host_memory() {
  const rlimit limit{std::size_t{32} << 30, std::size_t{32} << 30};
  setrlimit(RLIMIT_AS, &limit);
  try {
    const ast::Vector<int> too_large(limit.rlim_cur);
  } catch (const ast::Error& error) {
    std::printf("%s\n", error.what());
  }
}

void fill_memory_with_small_containers() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  std::vector<ast::Vector<int>> all;
  all.reserve(1 << 20);
  rlimit limit{pages * static_cast<std::size_t>(getpagesize()) + (std::size_t{132} << 20), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  try {
    while (all.size() < all.capacity()) {
      ast::Vector<int>& added = all.emplace_back(10, 1);
      ast::Map(doubled)(added, added);
    }
  } catch (const ast::Error& error) {
    std::printf("%s\n", error.what());
  }
  limit.rlim_cur = RLIM_INFINITY;
  setrlimit(RLIMIT_AS, &limit);
}

// As another program would.
void take_cuda_memory_but(std::size_t bytes_left) {
  const auto ask = reinterpret_cast<int (*)(std::size_t*, std::size_t*)>(dlsym(RTLD_DEFAULT, "cudaMemGetInfo"));
  const auto take = reinterpret_cast<int (*)(void**, std::size_t)>(dlsym(RTLD_DEFAULT, "cudaMalloc"));
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  if (ask(&free, &total) != 0 || take(&taken, free - bytes_left) != 0) throw std::runtime_error("CUDA failed");
}

} // namespace

int main(int /*count*/, char** words) {
  const std::string_view wanted = words[1];
  if (wanted == "cuda-memory-before") take_cuda_memory_but(std::size_t{1} << 30);
  if (!computes(1000)) return 1;
  shortage = wanted;
  if (shortage == "host-memory") run_out_of_host_memory();
  if (shortage == "small-containers") fill_memory_with_small_containers();
  if (shortage == "cuda-memory") take_cuda_memory_but(std::size_t{256} << 20);
  if (!computes(shortage.starts_with("cuda-memory") ? std::size_t{1} << 29 : size)) return 1;
  std::printf("right, after %d refusals\n", refusals.load());
}
