// The calls of an algorithm that keeps containers of its own between them, and so stays with one team.
#pragma once

#include <asterism/algorithm.hpp>
#include <asterism/cluster.hpp>
#include <asterism/detail/each_body.hpp>
#include <asterism/detail/generic.hpp>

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
      : skeleton_(skeleton), options_(std::move(options)), on_cpu_(share.is_cpu()) {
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
  [[nodiscard]] bool on_cpu() const { return on_cpu_; }

  template <class F, class Out, class... Arguments>
  void map(const F& function, Out&& out, const Arguments&... arguments) const {
    submit_map(skeleton_, options_, function, out, arguments...);
  }

  template <class T, class F, class... Arguments>
  [[nodiscard]] Vector<T> made(std::size_t size, const F& function, const Arguments&... arguments) const {
    Vector<T> out(size, all_zero<T>());
    map(function, out, arguments...);
    return out;
  }

  // The host's new pages are zero already. A device writes its own, so that nothing crosses the bus.
  template <class T>
  [[nodiscard]] Vector<T> zeros(std::size_t size) const {
    return on_cpu_ ? Vector<T>(size, all_zero<T>()) : made<T>(size, Identity{}, all_zero<T>());
  }

  template <class Index, class In, class T = typename In::value_type>
  [[nodiscard]] Vector<T> gathered(const Vector<Index>& places, const In& in) const {
    return made<T>(places.size(), Gathered{}, places, whole(flat(in)));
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
  template <class T>
  void accumulate(Vector<T>& counts) const {
    ScanSkeleton<std::plus<>, T>({}, for_integers(), 0)(counts, counts);
  }

  template <class T>
  void carry_maximum(Vector<T>& numbers) const {
    ScanSkeleton<Maximum>({}, for_integers(), {})(numbers, numbers);
  }

  // Moves nothing else to the host.
  template <class T>
  [[nodiscard]] T last_of(const Vector<T>& vector) const {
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
  bool on_cpu_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
