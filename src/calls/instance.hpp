// What the runtime keeps for each instance of a skeleton: its codelets, their models and its OpenCL program.
#pragma once

#include "perfmodels/history_model.hpp"
#include "src/opencl/backend.hpp"

#include <asterism/detail/call.hpp>

namespace asterism::detail {

class Instance {
public:
  // It is made at first use and never destroyed, since StarPU uses codelets and models until it shuts down.
  static Instance& of(const Recipe& recipe);

  explicit Instance(const Recipe& recipe);

  starpu_codelet* codelet(Pass pass) { return &(pass == Pass::Fold ? fold_ : write_).codelet; }
  opencl::Program& opencl_program() { return *opencl_program_; }
  // Like "(axpy)", to follow the skeleton in the name of a call that has none.
  [[nodiscard]] const std::string& function_names() const { return function_names_; }

private:
  struct ModelledCodelet {
    ModelledCodelet(const char* label, const std::string& identity);

    HistoryModel model;
    starpu_codelet codelet{};
  };

  Instance(const Recipe& recipe, const std::string& identity);

  ModelledCodelet fold_;
  ModelledCodelet write_;
  std::shared_ptr<opencl::Program> opencl_program_;
  std::string function_names_;
};

} // namespace asterism::detail
