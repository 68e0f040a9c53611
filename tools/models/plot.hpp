// Predicted against measured time, as SVG.
#pragma once

#include "perfmodels/check.hpp"

#include <iosfwd>
#include <string>
#include <vector>

namespace asterism::tools {

struct Panel {
  struct Function {
    std::string name;
    detail::Check check;
  };

  std::string title;
  std::vector<detail::Check> training;
  std::vector<Function> functions;
};

void plot(std::ostream& svg, const std::vector<Panel>& panels);

} // namespace asterism::tools
