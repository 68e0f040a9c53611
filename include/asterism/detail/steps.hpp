// The calls of an algorithm that keeps containers of its own between them, and so stays with one team.
#pragma once

#include <asterism/cluster.hpp>
#include <asterism/detail/each_body.hpp>
#include <asterism/detail/elements.hpp>
#include <asterism/detail/generic.hpp>
#include <asterism/detail/stretches.hpp>
#include <asterism/scan.hpp>
#include <asterism/vector.hpp>

namespace asterism::detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

// As a default template argument, it keeps a member's instances by nvcc apart from those by g++.
struct ThisCompiler {};

// A type that depends on such an argument, so that only the programs that use a function compile its calls.
template <class T, class Compiler>
using Later = std::conditional_t<std::is_void_v<Compiler>, Compiler, T>;

template <class Summed = void, class F, class... Arguments>
Call each_call(const char* skeleton, const CallOptions& options, ErrorHandler on_error, const F& function,
               const Arguments&... arguments) {
  using Applied = Application<std::size_t, rank_of_inputs<Arguments...>, F, BindingFor<Arguments>...>;
  return make_call(skeleton, options, make_recycled<EachBody<Applied, Summed>>(Applied(function), std::move(on_error)),
                   describe_inputs(arguments...));
}

// Throws unless the element-wise ones agree. The error counts the arguments as the user does.
template <class... Arguments>
void check_same_shapes(const char* skeleton, const CallOptions& options, const Arguments&... arguments) {
  std::vector<ArgumentType> types;
  BindingList<BindingFor<Arguments>...>::add_types(types);
  check_inputs(skeleton, options, std::move(types), describe_inputs(arguments...));
}

// For a map of those arguments to fill. Clearing it first would take one core as long as the map takes all.
template <class T, class... Arguments>
Vector<T> uninitialised(std::size_t size) {
  // Edge::None leaves a border unwritten.
  if constexpr ((BindingFor<Arguments>::has_regions || ...)) return Vector<T>(size, all_zero<T>());
  const Shape shape{1, {size}};
  Vector<T> vector;
  adopt(vector, {make_storage(shape, sizeof(T), nullptr), shape});
  return vector;
}

// The vector of that size that one rank has made on its own, for calls of all.
template <class T>
Vector<T> of_rank(std::size_t rank, std::size_t size, Vector<T>& own) {
  if (!is_collective()) return std::move(own);
  Vector<T> vector = [&] {
    const Alone alone;
    return rank == cluster::rank() ? std::move(own) : Vector<T>(size, all_zero<T>());
  }();
  take_from_rank(selection_of(vector).storage(), rank);
  return vector;
}

class Steps {
public:
  Steps(const char* skeleton, CallOptions options, const Share& share)
      : skeleton_(skeleton), options_(std::move(options)), kind_(share.kind) {
    options_.team = share.team;
    options_.split.reset();
  }

  // With the team that holds the inputs.
  template <class... Inputs>
  static Steps near(const char* skeleton, const CallOptions& options, const Inputs&... inputs) {
    return {skeleton, options, team_for(options, describe_inputs(inputs...))};
  }

  [[nodiscard]] const char* skeleton() const { return skeleton_; }
  [[nodiscard]] const CallOptions& options() const { return options_; }
  // Ranks must make the same calls whatever their devices, so where they call together it counts as CPU.
  [[nodiscard]] Device kind() const { return is_collective() ? Device::Cpu : kind_; }
  [[nodiscard]] bool on_cpu() const { return kind() == Device::Cpu; }

  template <class F, class Out, class... Arguments>
  void map(const F& function, Out&& out, const Arguments&... arguments) const {
    submit_map(skeleton_, options_, function, out, arguments...);
  }

  template <class T, class F, class... Arguments>
  [[nodiscard]] Vector<T> made(std::size_t size, const F& function, const Arguments&... arguments) const {
    auto out = uninitialised<T, Arguments...>(size);
    map(function, out, arguments...);
    return out;
  }

  // A device writes its own, so that nothing crosses the bus.
  template <class T>
  [[nodiscard]] Vector<T> zeros(std::size_t size) const {
    return on_cpu() ? Vector<T>(size, all_zero<T>()) : made<T>(size, Identity{}, all_zero<T>());
  }

  // The same for elements that are all written before they are read, and so need not be zero.
  template <class T>
  [[nodiscard]] Vector<T> buffer(std::size_t size) const {
    return on_cpu() ? uninitialised<T>(size) : zeros<T>(size);
  }

  template <class Index, class In, class T = typename In::value_type>
  [[nodiscard]] Vector<T> gathered(const Vector<Index>& places, const In& in) const {
    return made<T>(places.size(), element_at, places, whole(flat(in)));
  }

  // Of any element-wise argument, in row-major order.
  template <class In>
  [[nodiscard]] Vector<ValueOf<In>> copy_of(const In& in) const {
    static_assert(rank_of_inputs<In> > 0, "the input must be element-wise: a container, a part of one, or a lazy()");
    return copy_as<ValueOf<In>, rank_of_inputs<In>>(shape_of_inputs(in), in);
  }

  // The same as another type, and also of a uniform value.
  template <class T, int Rank, class In>
  [[nodiscard]] Vector<T> copy_as(const Shape& shape, const In& in) const {
    auto copy = uninitialised<T, In>(shape.size());
    map(Identity{}, viewed_as<T, Rank>(copy, shape), in);
    return copy;
  }

  // The same as a vector, which is a copy only if it must be.
  template <class In>
  [[nodiscard]] auto in_memory(const In& in) const {
    if constexpr (Dense<In>) return flat(in);
    else return copy_of(in);
  }

  // The output takes the vector's elements in row-major order.
  template <class Out, class T>
  void copy_into(Out& out, const Vector<T>& vector) const {
    map(Identity{}, out, viewed_as<T, OutputFor<Out>::rank>(vector, selection_of(out).shape()));
  }

  // Calls `change` with the elements of any one output, as a slice of a vector.
  template <class Out, class Change>
  void change_in_place(Out& out, const Change& change) const {
    static_assert(is_output<Out>,
                  "it changes its first argument, which must be a container that is not const, or a part of one");
    if constexpr (Dense<Out>) {
      change(flat(out));
    } else {
      auto copy = copy_of(out);
      change(flat(copy));
      copy_into(out, copy);
    }
  }

  // The function writes to its shared() arguments, and returns 0.
  template <class F, class... Arguments>
  void for_each(const F& function, const Arguments&... arguments) const {
    submit(each_call(skeleton_, options_, {}, function, arguments...));
  }

  // This and the scans are for integers, which come out the same in any order.
  template <class F, class Op, class... Arguments>
  [[nodiscard]] auto fold(const F& function, const Op& op, const Arguments&... arguments) const {
    return FoldingFor<F, Op, Unset, Arguments...>(skeleton_, for_integers(), op, Unset{}).value(function, arguments...);
  }

  // Each count becomes the sum of those before it.
  template <class Counts>
  void accumulate(Counts& counts) const {
    ScanSkeleton<std::plus<>, typename Counts::value_type>({}, for_integers(), 0)(counts, counts);
  }

  // Places in a rank's stretch become those in the whole vector.
  template <class T>
  void shift(const Writable<T>& places, T distance) const {
    if (distance > 0) map(std::plus<>{}, places, places, distance);
  }

  template <class T>
  void carry_maximum(Vector<T>& numbers) const {
    ScanSkeleton<Maximum>({}, for_integers(), {})(numbers, numbers);
  }

  // Moves nothing else to the host.
  template <Dense In>
  [[nodiscard]] typename In::value_type last_of(const In& vector) const {
    return fold(Identity{}, maximum, slice(vector, vector.size() - 1, 1));
  }

private:
  [[nodiscard]] CallOptions for_integers() const {
    CallOptions options = options_;
    options.commutative = true;
    options.reproducible = false;
    return options;
  }

  const char* skeleton_;
  CallOptions options_;
  Device kind_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
