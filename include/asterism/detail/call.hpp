// The interface between the skeletons' templates and the compiled runtime.
#pragma once

#include <asterism/codelets/common/region.hpp>
#include <asterism/codelets/cpu/tuning.hpp>
#include <asterism/codelets/cuda/queue.hpp>
#include <asterism/detail/recipe.hpp>
#include <asterism/detail/storage.hpp>
#include <asterism/device.hpp>

#include <optional>
#include <string>

namespace asterism::detail {

// The settings of a region as the user gave them. The runtime checks them against the container.
struct StencilOptions {
  std::array<long long, max_rank> radius{};
  std::array<Edge, max_rank> edge{};
  int radii = 0;
  int edges = 1;
};

struct Argument {
  std::shared_ptr<Storage> storage; // null for values, indices and empty containers
  Shape shape;
  StencilOptions stencil;
  std::vector<std::byte> value; // a uniform value, or a region's pad
  Layout layout{};              // filled in by the runtime
};

struct CallOptions {
  std::string name;
  std::optional<Device> device;
  std::optional<Split> split;
  bool async = false;
  bool commutative = false;
};

// The share of a call that one task does, with the addresses of element 0 of its containers on that task's device.
struct Piece {
  std::size_t index, first, last;
  const Grid* grid;
  const Argument* arguments;
  void* const* inputs;
  void* output;
  cpu::Traffic traffic;
};

// Pass::Fold leaves each piece's total with the body. Pass::Write stores to the output. A scan has both.
enum class Pass { Fold, Write };

// The typed half of a call. The runtime keeps it until the call's last task has ended.
class Body {
public:
  Body() = default;
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  virtual ~Body() = default;

  virtual void run_on_cpu(Pass pass, const Piece& piece) = 0;
  // In Pass::Fold the total goes to piece.output.
  virtual void run_on_cuda(Pass pass, const Piece& piece, const cuda::Queue& queue) = 0;

  [[nodiscard]] virtual Callees callees() const { return {}; }

  // Pieces that get no total are passed over.
  virtual void expect_pieces(std::size_t /*count*/) {}
  virtual void take_total(std::size_t /*piece*/, const void* /*bytes*/) {}
  // Called once between a scan's passes.
  virtual void make_carries() {}
  [[nodiscard]] virtual const void* carry_into(std::size_t /*piece*/) const { return nullptr; }
};

struct Call {
  const char* skeleton;
  const Recipe* recipe;
  std::shared_ptr<Body> body;
  CallOptions options;
  Argument output; // unused by a reduction
  std::vector<Argument> arguments;
  bool waits;
  bool exclusive = false;
};

// Checks the call, cuts it into tasks and submits them. Misuse throws before anything is written.
void submit(Call call);

[[noreturn]] void refuse(const char* skeleton, const CallOptions& options, const std::string& why);

// Without CUDA codelets in the program, its GPUs are driven through OpenCL.
void note_cuda_codelets() noexcept;

#ifdef __CUDACC__
// Runs before the constructor of any static container, which would start the runtime.
[[maybe_unused]] __attribute__((constructor(101))) static void announce_cuda_codelets() { note_cuda_codelets(); }
#endif

} // namespace asterism::detail
