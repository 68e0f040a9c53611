// The interface between the skeletons' templates and the compiled runtime.
#pragma once

#include <asterism/codelets/common/region.hpp>
#include <asterism/codelets/cpu/tuning.hpp>
#include <asterism/codelets/cuda/queue.hpp>
#include <asterism/detail/ranks.hpp>
#include <asterism/detail/recipe.hpp>
#include <asterism/detail/recycling.hpp>
#include <asterism/detail/row_table.hpp>
#include <asterism/detail/selection.hpp>
#include <asterism/device.hpp>

#include <optional>
#include <span>
#include <string>

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's own names, so that its header need not be included
struct _cl_command_queue;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier)

namespace asterism {

// Red cells have an even sum of indices, and go first.
enum class Update { RedBlack, Red, Black };

} // namespace asterism

namespace asterism::detail {

struct ForEachAxis {
  std::array<long long, max_rank> values{};
  int count = 0;
};

// The settings of a region or a pool as the user gave them. The runtime checks them against the container.
struct StencilOptions {
  ForEachAxis radius;
  std::array<Edge, max_rank> edge{};
  int edges = 1;
  bool is_separable = false; // the settings are for both passes, and so may be for both axes
};

struct PoolOptions {
  ForEachAxis window, stride;
};

// An output, or an entry for an argument.
struct Argument {
  std::shared_ptr<Storage> storage; // null for values, indices and empty containers
  Shape shape;
  std::size_t first = 0; // the container's element that is its element 0
  long step = 1;
  Shape container{}; // these two are as in a Selection::Part
  Strides strides{};
  StencilOptions stencil{};
  PoolOptions pool{};
  RecycledVector<std::byte> value{};      // a uniform value, or a region's pad
  std::shared_ptr<const void> function{}; // these two are of a lazy argument
  const void* callee = nullptr;
  std::shared_ptr<const RowTable> rows{}; // of offsets
  Layout layout{};                        // these two are filled in by the runtime
  std::size_t room_bytes = 0;             // that a container which is spread over ranks takes on a device
};

using ArgumentList = RecycledVector<Argument>;

Argument& add_argument(ArgumentList& into, const Selection& selection);

// A call that is a matrix product, which a vendor's routine may compute.
struct MatrixProduct {
  char letter; // for the type of its numbers, as BLAS has it: s, d, c or z
  bool transposes_left, transposes_right;
};

struct CallOptions {
  std::string name;
  std::optional<Device> device;
  std::optional<Split> split;
  bool async = false;
  bool commutative = false;
  bool reproducible = false;
  bool unordered = false;
  bool gathers_by_columns = false;   // in a fold of sparse rows, an entry reads whole arguments only at its column
  std::optional<std::size_t> team{}; // that runs the call if it can, so that the steps of an algorithm stay together
  std::optional<MatrixProduct> product{};
};

// The part of a call that one team takes.
struct Share {
  std::size_t team;
  Device kind;
  std::size_t first = 0, last = 0;

  [[nodiscard]] bool is_cpu() const { return kind == Device::Cpu; }
};

// A range of a call that is run in one go. `data` has an address for each argument: of element 0 in the memory of
// whoever runs it, of a value's bytes, or of a lazy argument's function. `arguments` holds none of those.
struct Piece {
  std::size_t index, first, last;
  const Grid* grid;
  const Argument* arguments;
  void* const* data;
  std::size_t outputs; // among the arguments
  cpu::Traffic traffic;
  void* total = nullptr; // where a device leaves a fold's total
};

struct OpenClMemory {
  _cl_mem* buffer;
  std::size_t byte_offset;
};

// What tells apart the functions that share a type: addresses in the program, or null.
using Callees = std::array<const void*, 3>;

// Pass::Fold leaves each piece's total with the body. Pass::Write stores to the output. A scan has both.
enum class Pass { Fold, Write };

// The typed half of a call. The runtime keeps it until the call has ended.
class Body {
public:
  Body() = default;
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  virtual ~Body() = default;

  virtual void run_on_cpu(Pass pass, const Piece& piece) = 0;
  virtual void run_on_cuda(Pass pass, const Piece& piece, const cuda::Queue& queue) = 0;

  // Only for the user's own bodies. The runtime makes all other OpenCL kernels from the recipe.
  virtual void run_on_opencl(const Piece& /*piece*/, _cl_command_queue* /*queue*/, const OpenClMemory* /*memory*/) {}

  [[nodiscard]] virtual Callees callees() const { return {}; }
  // The objects of the function and the operator.
  [[nodiscard]] virtual std::array<const void*, 2> functions() const { return {}; }
  [[nodiscard]] virtual bool is_commutative() const { return false; }

  // Pieces that get no total are passed over.
  virtual void expect_pieces(std::size_t /*count*/) {}
  virtual void take_total(std::size_t /*piece*/, const void* /*bytes*/) {}
  // Called once between a scan's passes.
  virtual void make_carries() {}
  [[nodiscard]] virtual const void* carry_into(std::size_t /*piece*/) const { return nullptr; }

  // These three join the folds of several ranks. A scan takes the totals of the ranks before its own, and a fold all.
  [[nodiscard]] virtual bool totals_travel() const { return false; }
  [[nodiscard]] virtual Parcel packed_total() const { return {}; }
  virtual void take_totals_of_ranks(std::span<const Parcel> /*totals*/) {}
};

struct Call {
  const char* skeleton;
  const Recipe* recipe;
  std::shared_ptr<Body> body;
  CallOptions options;
  ArgumentList arguments; // as in the recipe
  bool waits;
  bool exclusive = false;         // of a scan
  std::size_t line_length = 0;    // of a fold of lines
  bool fills_border = false;      // the cells that Edge::None would leave unwritten get their kept values
  bool reads_a_temporary = false; // of a red-black sweep: its input is what the call before has made of its output
  std::optional<Share> share{};   // all that is to be done
  std::size_t grain = 0;          // if not 0, tasks start at multiples of it from the first position
};

// The recipe for the functions that the call's pointers point to.
const Recipe* recipe_with_callees(const Call& call);

// Records the call and queues it. Misuse throws before anything is written.
void submit(Call&& call);

// For a call in which each team fills containers of its own, which then take so many bytes to merge. Nothing runs.
// It gives no share if the call is empty. Otherwise it gives this rank's, which may be one that is empty, and brings
// their inputs here.
enum class Ranks { All, One };
std::vector<Share> divide(Call call, std::size_t merged_bytes, Ranks sharing = Ranks::All);
// For a call that each rank is to make Alone, with containers of its own for what it writes. Nothing runs. It brings
// the inputs here, and gives this rank's share with its positions. The call is not empty, and ranks call together.
struct OwnShare {
  std::optional<Share> share;
  std::size_t first_position, positions;
};
OwnShare take_own_share(Call call);
// For several calls on those inputs: the team that holds them, within what the options allow.
Share team_for(const CallOptions& options, std::span<const Argument> inputs);
// Whether a deposit may be left to the planner of batches, which gives all of it to one team.
bool may_go_to_any_one_team(const CallOptions& options);
// The CPUs, if the options allow them and ranks do not call together.
std::optional<Share> cpu_team_for(const CallOptions& options);

// Whether that team's memory holds so many bytes, if no container has over half of them.
bool has_room(std::size_t team, std::size_t bytes);

// Throws unless the element-wise ones agree in shape.
void check_inputs(const char* skeleton, const CallOptions& options, std::vector<ArgumentType> types,
                  ArgumentList arguments);
// The call's arguments start with the output, the kept cells and a region.
void submit_by_colour(Call call, Update colours);

// The next three are for a fold, which the headers may take in several calls.
Shape shape_without_output(std::span<const ArgumentType> types, std::span<const Argument> arguments);
void check_fold_output(const char* skeleton, const CallOptions& options, std::span<const Argument> outputs,
                       const Shape& wanted, const Shape& input);
// The operands that go into each partial result. If that is all of them, one call does the whole fold.
std::size_t first_run_length(std::size_t operands, const CallOptions& options, std::span<const Argument> inputs);

void check_same_patterns(std::span<const SparsePattern* const> patterns);

// Throws, with the shapes, unless `out` has that of the product.
void check_product(const char* name, const Shape& out, const Shape& left, const Shape& right);

[[noreturn]] void refuse(const char* skeleton, const CallOptions& options, const std::string& why);

// A GPU has either a CUDA worker or an OpenCL one, and these two decide which.
void note_cuda_codelets() noexcept;
void note_opencl_body() noexcept;

#ifdef __CUDACC__
// Runs before the constructor of any static container, which would start the runtime.
[[maybe_unused]] __attribute__((constructor(101))) static void announce_cuda_codelets() { note_cuda_codelets(); }
#endif

} // namespace asterism::detail
