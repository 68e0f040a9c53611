#include "src/cuda/backend.hpp"
#include "src/cuda/source_kernels.hpp"

#include <asterism/error.hpp>

namespace asterism::detail::cuda {
namespace {

[[noreturn]] void missing() { throw Error("the library was built without CUDA"); }

} // namespace

std::shared_ptr<State> make_state() { return nullptr; }
std::unique_ptr<Backend> make_backend() { return nullptr; }
bool is_built() { return false; }
std::size_t multiprocessors_of_worker(int /*worker*/) { missing(); }
std::size_t free_bytes_of_worker(int /*worker*/) { missing(); }
std::string name_of_worker(int /*worker*/) { missing(); }
std::vector<std::string> bus_addresses() { return {}; }
std::vector<std::string> device_names() { missing(); }
std::string why_no_nvrtc() { return "the library was built without CUDA"; }
bool pin(void* /*memory*/, std::size_t /*bytes*/) { return false; }
void unpin(void* /*memory*/) { missing(); }
std::span<const gpu::Variant> variants(const Recipe& /*recipe*/) { missing(); }
Queue worker_queue(const gpu::Variant& /*variant*/) { missing(); }
const SourceProgram& build_from_source(const Recipe& /*recipe*/, const Grid& /*grid*/, int /*worker*/) { missing(); }
std::shared_ptr<const SourceProgram> build_fused(const portable::FusedRecipe& /*fused*/, int /*worker*/,
                                                 portable::Compiling /*compiling*/, const std::stop_token& /*stop*/) {
  missing();
}
void launch(const SourceProgram* /*program*/, const portable::Launch& /*launch*/) { missing(); }
void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) { missing(); }
bool multiply_with_cublas(const ProductRows& /*rows*/, const Piece& /*piece*/, const Queue& /*queue*/) { missing(); }

std::size_t graph_launches() { return 0; }
void release_worker_memory() {}

} // namespace asterism::detail::cuda
