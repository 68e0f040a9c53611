// usage: test-endings detached|joined|wrapper|job, or test-endings LIBRARY. Ends while calls are still being made or
// run.
#include "support/devices.hpp"
#include "support/simple_functions.hpp"

#include <asterism/farm.hpp>
#include <asterism/map.hpp>
#include <asterism/reduce.hpp>
#include <asterism/vector.hpp>
#include <asterism/wrap.hpp>

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <string_view>
#include <thread>

namespace {

std::atomic<int> rounds = 0;

void call_until(const std::stop_token& stop) {
  for (; !stop.stop_requested(); ++rounds) {
    ast::Vector<int> values(50000, 1);
    ast::Map(count_up)(values, values);
    if (ast::Reduce(std::plus<>{})(values) != 100000 || values.read()[7] != 2) std::abort();
  }
}

// Made before the runtime starts, so it is joined after that has stopped.
std::jthread joined_after_main;

bool calls_outlive(const char* library) {
  ast::Vector<int> values(300000);
  for (int round = 0; round < 2; ++round) {
    void* const handle = dlopen(library, RTLD_NOW);
    if (handle == nullptr) return false;
    reinterpret_cast<void (*)(ast::Vector<int>&, int)>(dlsym(handle, "count_up"))(values, 500);
    dlclose(handle);
  }
  return values.read()[299999] == 1000;
}

void destroy_a_wrapper_behind_own_view() {
  std::vector<int> memory(100);
  ast::Vector<int> input(100);
  const auto view = input.write();
  auto wrapper = ast::wrap(memory);
  std::thread([&] { ast::Map(count_up)(wrapper, input); }).join();
}

// Whichever wait closes the circle, the program ends with its message.
void end_a_job_behind_own_view() {
  ast::Vector<int> first(100);
  ast::Vector<int> second(100);
  ast::Vector<int> result(100);
  std::atomic<bool> is_open = false;
  const auto view = first.write();
  std::thread([&] {
    const auto others_view = second.write();
    is_open = true;
    try {
      static_cast<void>(first.read());
    } catch (const ast::Error& error) {
      std::fputs(error.what(), stderr);
      std::_Exit(1);
    }
  }).detach();
  while (!is_open) std::this_thread::yield();
  ast::Farm([&](int) { ast::Map(count_up)(result, second); })({0});
}

} // namespace

int main(int /*count*/, char** words) { // NOLINT(bugprone-exception-escape)
  const std::string_view wanted = words[1];
  if (wanted == "detached") std::thread(call_until, std::stop_token()).detach();
  else if (wanted == "joined") joined_after_main = std::jthread(call_until);
  else if (wanted == "wrapper") destroy_a_wrapper_behind_own_view();
  else if (wanted == "job") end_a_job_behind_own_view();
  else if (calls_outlive(words[1])) rounds = 20;
  else return 1;
  while (rounds < 20) std::this_thread::yield();
  std::puts("main returns");
}
