// One run of a vertex program. With many messages about, each vertex pulls them over its incoming edges, in calls that
// all devices share. With few, one team pushes them and keeps a list of the vertices that have anything to do.
// With very few, one CPU core takes many supersteps in a call.
#pragma once

#include <asterism/detail/serial_supersteps.hpp>
#include <asterism/graph.hpp>

#include <chrono>

namespace asterism {

enum class Frontier { Automatic, Sparse, Dense };

namespace detail {

// `Along` and `Aggregator` may be Unset.
template <class Program, class Op, class Along, class Aggregator>
struct PregelParts {
  Program program;
  Op combiner;
  Along along{};
  Aggregator aggregator{};
  Frontier frontier = Frontier::Automatic;
  std::size_t most_supersteps = std::numeric_limits<std::size_t>::max();
  std::optional<std::size_t> first_vertex{};
};

template <class Op, class A>
struct Aggregation {
  Op op;
  A identity;
  std::function<bool(const A&)> is_enough{};
};

template <class Aggregator>
struct AggregateOf : std::type_identity<char> {};
template <class Op, class A>
struct AggregateOf<Aggregation<Op, A>> : std::type_identity<A> {};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class S, class M, class Program, class Op, class Along, class Aggregator>
class PregelRun {
  static constexpr bool aggregates = !std::is_same_v<Aggregator, Unset>;
  static constexpr bool has_weights = !std::is_same_v<Along, Unset>;
  using A = typename AggregateOf<Aggregator>::type;

public:
  PregelRun(CallOptions options, const PregelParts<Program, Op, Along, Aggregator>& parts, const Graph& graph,
            Vector<S>& states)
      : options_(std::move(options)), parts_(&parts), graph_(&graph), states_(&states), total_(all_zero<A>()) {
    options_.commutative = true;
    const Steps steps = Steps::near(skeleton, options_, states);
    const std::size_t vertices = graph.vertices();
    marks_ = steps.made<std::uint8_t>(vertices, first_mark, indices(vertices), parts.first_vertex.value_or(no_vertex));
    heard_ = steps.zeros<std::uint32_t>(vertices);
    messages_ = steps.zeros<M>(vertices);
    sent_ = steps.zeros<M>(vertices);
    if constexpr (aggregates) total_.set(parts.aggregator.identity);
    if (parts.first_vertex && is_sparse({0, 1, 1})) {
      team_ = steps;
      list_ = steps.made<std::size_t>(1, Identity{}, *parts.first_vertex);
    }
  }

  // Gives the number of supersteps.
  template <class... Arguments>
  std::size_t run(const Arguments&... arguments) {
    while (superstep_ < parts_->most_supersteps && graph_->vertices() > 0) {
      Activity activity = team_ ? visit_list(arguments...) : visit_all(arguments...);
      ++superstep_;
      if constexpr (aggregates) aggregate();
      else
        while (!has_ended(activity) && turn_to_one_core(activity)) activity = visit_serially(arguments...);
      const bool is_last = has_ended(activity);
      if (!is_last) is_sparse(activity) ? push(activity) : pull(activity);
      // The host looks at the total while the messages travel.
      if (is_enough() || is_last) break;
    }
    return superstep_;
  }

private:
  static constexpr const char* skeleton = "Pregel";

  [[nodiscard]] const CallOptions& options() const { return team_ ? team_->options() : options_; }
  [[nodiscard]] auto offsets() const { return whole(graph_->out_edges().offsets()); }

  [[nodiscard]] bool has_ended(const Activity& activity) const {
    return superstep_ == parts_->most_supersteps || activity.active == 0;
  }

  [[nodiscard]] bool is_enough() const {
    if constexpr (aggregates) return parts_->aggregator.is_enough && parts_->aggregator.is_enough(total_.get());
    else return false;
  }

  [[nodiscard]] bool is_sparse(const Activity& activity) const {
    // Pushed messages meet in any order, which would change the rounding from run to run.
    constexpr bool rounds = !std::is_integral_v<M> && kind_of<Op> != FunctionKind::Minimum &&
                            kind_of<Op> != FunctionKind::Maximum && !std::is_same_v<Op, KeepFirst>;
    if (options_.reproducible) return false;
    if (parts_->frontier != Frontier::Automatic) return parts_->frontier == Frontier::Sparse;
    // One rank would have to do all the pushing.
    return !rounds && !is_collective() && activity.edges <= graph_->edges() / 16 &&
           activity.active <= graph_->vertices() / 16;
  }

  // `writable` is shared() or updated().
  template <class Writable, class... Arguments>
  auto runner([[maybe_unused]] const Writable& writable, const Arguments&... arguments) {
    using Run = void(Vertex*, S*, M*, bool);
    if constexpr (aggregates)
      return closure<Run>(run_contributing, closure<void(Vertex*, S*, M*, A*)>(parts_->program, total_, arguments...),
                          FlatIndex{}, writable(shares_), parts_->aggregator.identity);
    else return closure<Run>(run_plainly, closure<void(Vertex*, S*, M*)>(parts_->program, arguments...));
  }

  template <class F, class... Arguments>
  [[nodiscard]] Activity visit(const F& function, const Arguments&... arguments) const {
    return Folding<Activity, std::remove_const_t<decltype(joined_activity)>>(skeleton, options(), joined_activity,
                                                                             Unset{})
        .value(function, arguments...);
  }

  template <class... Arguments>
  Activity visit_all(const Arguments&... arguments) {
    if constexpr (aggregates)
      if (shares_.size() != marks_.size()) shares_ = Steps::near(skeleton, options_, marks_).zeros<A>(marks_.size());
    return visit(visit_vertex, indices(marks_.size()), superstep_, offsets(), updated(marks_), updated(*states_),
                 updated(heard_), updated(messages_), updated(sent_),
                 runner([](auto& vector) { return updated(vector); }, arguments...));
  }

  template <class... Arguments>
  Activity visit_list(const Arguments&... arguments) {
    if constexpr (aggregates) shares_ = team_->made<A>(list_.size(), Identity{}, parts_->aggregator.identity);
    return visit(visit_listed, list_,
                 closure<Activity(std::size_t)>(visit_vertex, superstep_, offsets(), shared(marks_), shared(*states_),
                                                shared(heard_), shared(messages_), shared(sent_),
                                                runner([](auto& vector) { return shared(vector); }, arguments...)));
  }

  // Whether one core is to go on. The data leaves a device only once the frontier has stayed small for long.
  bool turn_to_one_core(const Activity& activity) {
    const bool is_small = is_sparse(activity) && activity.edges + activity.active <= largest_serial_frontier;
    small_supersteps_ = is_small ? small_supersteps_ + 1 : 0;
    if (!is_small || costly_calls_ >= 3) return false;
    const std::optional<Share> cpus = cpu_team_for(options_);
    if (!cpus) return false;
    list_active_vertices();
    if (!team_->on_cpu() && small_supersteps_ > small_frontiers_worth_a_move) team_.emplace(skeleton, options_, *cpus);
    return team_->on_cpu();
  }

  template <class... Arguments>
  Activity visit_serially(const Arguments&... arguments) {
    if (lists_.empty()) lists_ = Vector<std::size_t>(2 * largest_serial_frontier);
    const auto arriving = [&] {
      if constexpr (has_weights)
        return closure<M(M, std::size_t)>(message_with_weight, whole(graph_->out_edges().values()),
                                          closure<M(M, double)>(parts_->along));
      else return closure<M(M, std::size_t)>(message_as_it_is);
    }();
    const auto began = std::chrono::steady_clock::now();
    const SerialStop stop =
        team_->fold(run_serially, keep_first, indices(1), superstep_,
                    superstep_ + std::min(serial_supersteps_, parts_->most_supersteps - superstep_), whole(list_),
                    shared(marks_), shared(lists_),
                    closure<std::size_t(std::size_t, std::size_t)>(
                        push_alone, shared(lists_), offsets(), whole(graph_->out_edges().columns()), shared(marks_),
                        shared(sent_), shared(heard_), shared(messages_), arriving, closure<M(M, M)>(parts_->combiner)),
                    closure<Activity(std::size_t, std::size_t)>(
                        visit_vertex, offsets(), shared(marks_), shared(*states_), shared(heard_), shared(messages_),
                        shared(sent_), runner([](auto& vector) { return shared(vector); }, arguments...)));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    // A costly program is worth sharing out even for a few vertices. One slow call may only have lost its core.
    const bool is_costly = taken.count() > 10e-3 + 0.5e-6 * static_cast<double>(stop.work);
    costly_calls_ = is_costly ? costly_calls_ + 1 : 0;
    serial_supersteps_ = is_costly ? 1 : std::min<std::size_t>(4 * serial_supersteps_, 1 << 24);
    superstep_ = stop.superstep;
    list_ = team_->copy_of(slice(lists_, stop.first, stop.count));
    return stop.activity;
  }

  void aggregate() {
    Folding<A, decltype(parts_->aggregator.op)>(skeleton, options(), parts_->aggregator.op, Unset{})
        .into(total_, Identity{}, shares_);
  }

  void pull(const Activity& activity) {
    team_.reset();
    const SparseMatrix<double>& edges = graph_->in_edges();
    CallOptions by_columns = options_;
    by_columns.gathers_by_columns = true;
    const auto fold = [&](const auto& filter) {
      const auto fold_of = [&](const auto& function, const auto&... arguments) {
        fold_sparse_rows<M>(skeleton, by_columns, parts_->combiner, {}, messages_, pattern_of(edges), filter, function,
                            arguments...);
      };
      if constexpr (has_weights)
        fold_of(parts_->along, lazy(element_at, once(edges.columns()), whole(sent_)), once(edges));
      else fold_of(element_at, once(edges.columns()), whole(sent_));
    };
    if (activity.edges == edges.nnz()) fold(filter_of(lazy(Always{}), lazy(Always{})));
    else if (activity.edges > 0)
      fold(filter_of(lazy(is_listening, marks_), lazy(is_sender, edges.columns(), whole(marks_))));
  }

  template <class Wanted, class Counts>
  RowFilter<Vector<std::uint32_t>, Wanted, Counts> filter_of(const Wanted& wanted, const Counts& counts) {
    return {&heard_, wanted, counts};
  }

  void list_active_vertices() {
    if (team_) return;
    team_ = Steps::near(skeleton, options_, marks_, *states_, sent_);
    list_ = places_where(*team_, marks_.size(), is_active, whole(marks_));
  }

  void push(const Activity& activity) {
    list_active_vertices();
    if (stamps_.empty()) stamps_ = team_->zeros<std::uint32_t>(marks_.size());
    auto starts = team_->made<std::size_t>(list_.size(), items_of_vertex, list_, whole(marks_), offsets());
    team_->accumulate(starts);
    const PushWork work{activity.edges + activity.active, team_->on_cpu() ? 64U : 1U, superstep_};
    auto next = team_->zeros<std::size_t>(work.items);
    const auto pusher = closure<std::size_t(std::size_t, std::size_t)>(
        push_message, whole(graph_->out_edges().columns()), whole(marks_), shared(heard_), shared(messages_),
        message_of_edge(), closure<M(M, M)>(parts_->combiner));
    team_->for_each(push_block, indices(divide_up(work.items, work.block)), work, whole(list_), whole(starts),
                    offsets(), pusher, shared(stamps_), shared(next));
    list_ = std::move(next);
  }

  [[nodiscard]] auto message_of_edge() const {
    using Message = M(std::size_t, std::size_t);
    if constexpr (has_weights)
      return closure<Message>(message_over_edge, whole(sent_), whole(graph_->out_edges().values()),
                              closure<M(M, double)>(parts_->along));
    else return closure<Message>(message_as_sent, whole(sent_));
  }

  CallOptions options_;
  const PregelParts<Program, Op, Along, Aggregator>* parts_;
  const Graph* graph_;
  Vector<S>* states_;
  std::size_t superstep_ = 0;
  Vector<std::uint8_t> marks_;
  Vector<std::uint32_t> heard_, stamps_;
  Vector<M> messages_, sent_;
  Vector<A> shares_;
  Scalar<A> total_;
  std::optional<Steps> team_; // while there is a list
  Vector<std::size_t> list_;
  Vector<std::size_t> lists_;          // of two serial supersteps
  std::size_t small_supersteps_ = 0;   // in a row
  std::size_t costly_calls_ = 0;       // in a row, of serial supersteps
  std::size_t serial_supersteps_ = 16; // that the next such call may take
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail
} // namespace asterism
