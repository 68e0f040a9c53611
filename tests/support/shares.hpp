// Takes the choice of the ranks' shares away from the library.
#pragma once

#include <functional>
#include <vector>

// No rows move while one exists. It is for tests that count what travels.
class KeepsRowsAtHome {
public:
  KeepsRowsAtHome();
  KeepsRowsAtHome(const KeepsRowsAtHome&) = delete;
  KeepsRowsAtHome& operator=(const KeepsRowsAtHome&) = delete;
  ~KeepsRowsAtHome();

private:
  std::function<std::vector<double>()> before_;
};
