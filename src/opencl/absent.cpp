#include "src/opencl/backend.hpp"

#include <asterism/error.hpp>

namespace asterism::detail::opencl {
namespace {

[[noreturn]] void missing() { throw Error("the library was built without OpenCL"); }

} // namespace

class Program {};

bool is_built() { return false; }
bool has_device() { return false; }
DeviceFacts facts_of_worker(int /*worker*/) { missing(); }
std::shared_ptr<Program> make_program(const Recipe& /*recipe*/) { return std::make_shared<Program>(); }
void build(Program& /*program*/, const Grid& /*grid*/, std::span<const int> /*workers*/) { missing(); }
std::shared_ptr<void> borrow_total() { missing(); }
void launch(Program& /*program*/, const Launch& /*launch*/) { missing(); }

} // namespace asterism::detail::opencl
