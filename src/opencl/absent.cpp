#include "src/opencl/backend.hpp"

#include <asterism/error.hpp>

namespace asterism::detail::opencl {
namespace {

[[noreturn]] void missing() { throw Error("the library was built without OpenCL"); }

} // namespace

class Program {};

std::unique_ptr<Backend> make_backend() { return nullptr; }
bool is_built() { return false; }
DeviceFacts facts_of_worker(int /*worker*/) { missing(); }
std::vector<DeviceFacts> other_devices(std::span<const int> /*workers*/) { missing(); }
std::vector<std::string> gpu_identities() { missing(); }
std::shared_ptr<Program> make_program(const Recipe& /*recipe*/) { return std::make_shared<Program>(); }
Variants variants(Program& /*program*/, int /*worker*/) { missing(); }
const BuiltProgram& build(Program& /*program*/, const Grid& /*grid*/, int /*worker*/, const gpu::Variant& /*variant*/) {
  missing();
}
std::shared_ptr<const BuiltProgram> build_fused(const portable::FusedRecipe& /*fused*/, int /*worker*/,
                                                portable::Compiling /*compiling*/) {
  missing();
}
void launch(const BuiltProgram& /*program*/, const portable::Launch& /*launch*/) { missing(); }

} // namespace asterism::detail::opencl
