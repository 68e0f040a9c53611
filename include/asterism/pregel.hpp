// Runs a program at each vertex of a graph, in supersteps between which messages travel along the edges.
#pragma once

#include <asterism/detail/pregel_run.hpp>

namespace asterism {
namespace detail {

template <class Signature>
struct VertexProgram {
  static_assert(sizeof(Signature) == 0, "a vertex program starts with pointers to an ast::Vertex, to its state and to "
                                        "its message, and has no auto parameter");
};

template <class Result, class S, class M, class... Others>
struct VertexProgram<std::function<Result(Vertex*, S*, M*, Others...)>> {
  using State = S;
  using Message = M;
};

inline void check_source(const char* name, const CallOptions& options, const Graph& graph, std::size_t source) {
  if (source >= graph.vertices())
    refuse(name, options,
           "the source is " + std::to_string(source) + ", but there are " + std::to_string(graph.vertices()) +
               " vertices");
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Program, class Op, class Along = Unset, class Aggregator = Unset>
class PregelSkeleton : public WithCallOptions<PregelSkeleton<Program, Op, Along, Aggregator>> {
  using Types = VertexProgram<SignatureOf<Program>>;

public:
  PregelSkeleton(const CallOptions& options, PregelParts<Program, Op, Along, Aggregator> parts)
      : WithCallOptions<PregelSkeleton>(options), parts_(std::move(parts)) {}

  // A message arrives as function(message, weight of the edge).
  template <class F>
  [[nodiscard]] PregelSkeleton<Program, Op, F, Aggregator> along_edges(F function) const {
    return {this->options_,
            {parts_.program, parts_.combiner, std::move(function), parts_.aggregator, parts_.frontier,
             parts_.most_supersteps, parts_.first_vertex}};
  }

  // The program gets two more parameters after its message: a pointer to its share, which starts as the identity, and
  // the fold of the last superstep's shares. `op` must be associative and commutative.
  template <class F, class A>
  [[nodiscard]] PregelSkeleton<Program, Op, Along, Aggregation<F, A>> aggregate(F op, const A& identity) const {
    return {this->options_,
            {parts_.program,
             parts_.combiner,
             parts_.along,
             {std::move(op), identity},
             parts_.frontier,
             parts_.most_supersteps,
             parts_.first_vertex}};
  }

  // The test gets each superstep's aggregate, on the caller's thread, and ends the run by returning true.
  template <class Test>
  [[nodiscard]] PregelSkeleton until(Test is_enough) const {
    static_assert(!std::is_same_v<Aggregator, Unset>, "until() tests the aggregate, so aggregate() comes first");
    PregelSkeleton changed = *this;
    changed.parts_.aggregator.is_enough = std::move(is_enough);
    return changed;
  }

  [[nodiscard]] PregelSkeleton supersteps(std::size_t most) const {
    PregelSkeleton changed = *this;
    changed.parts_.most_supersteps = most;
    return changed;
  }

  // Only that vertex is awake in superstep 0.
  [[nodiscard]] PregelSkeleton from(std::size_t vertex) const {
    PregelSkeleton changed = *this;
    changed.parts_.first_vertex = vertex;
    return changed;
  }

  [[nodiscard]] PregelSkeleton frontier(Frontier kind) const {
    PregelSkeleton changed = *this;
    changed.parts_.frontier = kind;
    return changed;
  }

  // Gives the number of supersteps that it has run.
  template <class... Arguments>
  std::size_t operator()(const Graph& graph, Vector<typename Types::State>& states,
                         const Arguments&... arguments) const {
    static_assert(rank_of_inputs<Arguments...> == 0,
                  "a further argument is a value, a Scalar, or a whole() container that the vertex's id can index");
    if (states.size() != graph.vertices())
      refuse("Pregel", this->options_,
             "there are " + std::to_string(states.size()) + " states, but " + std::to_string(graph.vertices()) +
                 " vertices");
    if (parts_.first_vertex) check_source("Pregel", this->options_, graph, *parts_.first_vertex);
    for (const Argument& argument : describe_inputs(arguments...))
      if (argument.storage && argument.storage == selection_of(states).storage())
        refuse("Pregel", this->options_, "the states change as it runs, so they cannot be a further argument too");
    return PregelRun<typename Types::State, typename Types::Message, Program, Op, Along, Aggregator>(
               this->options_, parts_, graph, states)
        .run(arguments...);
  }

private:
  PregelParts<Program, Op, Along, Aggregator> parts_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Pregel(program, combiner)(graph, states, args...) calls program(&vertex, &state, &message, args...) at every vertex,
// and then at those that are awake or have a message, until there is none. `combiner` folds the messages for one
// vertex, in any order.
template <class Program, class Op>
[[nodiscard]] detail::PregelSkeleton<Program, Op> Pregel(Program program, Op combiner) {
  return {{}, {std::move(program), std::move(combiner)}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
