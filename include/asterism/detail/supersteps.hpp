// The functions that run a vertex program and carry its messages, over all vertices or over a list of them.
#pragma once

#include <asterism/detail/places.hpp>
#include <asterism/detail/totals.hpp>

namespace asterism {

// What a vertex program is told. The last three are set by the functions below.
ASTERISM_STRUCT(Vertex, {
  size_t id, superstep, out_degree;
  bool has_message, sends, halts, retires;
});

// What the program leaves in its message then goes along each edge that leaves the vertex.
ASTERISM_FUNCTION(void, send, (Vertex * vertex), { vertex->sends = true; });
// The vertex does not run again until it gets a message.
ASTERISM_FUNCTION(void, vote_to_halt, (Vertex * vertex), { vertex->halts = true; });
// It never runs again, which spares the work of bringing it messages.
ASTERISM_FUNCTION(void, retire, (Vertex * vertex), { vertex->retires = true; });

namespace detail {

// The bits of a vertex's mark.
ASTERISM_CONSTANT(uint8_t, has_sent, 1);
ASTERISM_CONSTANT(uint8_t, is_awake, 2);
ASTERISM_CONSTANT(uint8_t, is_retired, 4);
// A gap in a list of vertices.
ASTERISM_CONSTANT(size_t, no_vertex, 0xFFFFFFFFUL);

// `only` is the one vertex that is awake, or no_vertex for all.
ASTERISM_FUNCTION(uint8_t, first_mark, (size_t id, size_t only),
                  { return only == no_vertex || id == only ? is_awake : 0; });

// The edges that carry a message, and the vertices that have sent or are awake.
ASTERISM_STRUCT(Activity, { size_t edges, active, awake; });

ASTERISM_FUNCTION(Activity, joined_activity, (Activity a, Activity b), {
  const Activity sum = {a.edges + b.edges, a.active + b.active, a.awake + b.awake};
  return sum;
});

// These two call the user's program, if the vertex runs.
ASTERISM_DETAIL_GENERIC((class S, class M, class Program), void, run_plainly,
                        (Vertex * vertex, S* state, M* message, bool runs, Program program), {
                          if (runs) program(vertex, state, message);
                        });
ASTERISM_DETAIL_GENERIC((class S, class M, class Program, class A), void, run_contributing,
                        (Vertex * vertex, S* state, M* message, bool runs, Program program, size_t place,
                         Shared<A> shares, A identity),
                        {
                          A share = identity;
                          if (runs) program(vertex, state, message, &share);
                          shares.data[place] = share;
                        });

ASTERISM_DETAIL_GENERIC((class S, class M, class Run), Activity, visit_vertex,
                        (size_t id, size_t superstep, Vec<size_t> offsets, Shared<uint8_t> marks, Shared<S> states,
                         Shared<uint32_t> heard, Shared<M> messages, Shared<M> sent, Run run),
                        {
                          Activity activity = {0, 0, 0};
                          const uint8_t mark = marks.data[id];
                          Vertex vertex = {id, superstep, 0, heard.data[id] != 0, false, false, false};
                          const bool runs = (mark & is_retired) == 0 && (vertex.has_message || (mark & is_awake) != 0);
                          if (runs) vertex.out_degree = offsets(id + 1) - offsets(id);
                          S state = states.data[id];
                          M message = messages.data[id];
                          run(&vertex, &state, &message, runs);
                          if (vertex.has_message) heard.data[id] = 0;
                          if (!runs) {
                            if ((mark & has_sent) != 0) marks.data[id] = mark & is_retired;
                            return activity;
                          }
                          states.data[id] = state;
                          if (vertex.sends) sent.data[id] = message;
                          activity.edges = vertex.sends ? vertex.out_degree : 0;
                          activity.awake = vertex.halts || vertex.retires ? 0 : 1;
                          activity.active = activity.edges > 0 ? 1 : activity.awake;
                          marks.data[id] = (uint8_t)((activity.edges > 0 ? has_sent : 0) | activity.awake * is_awake |
                                                     (vertex.retires ? is_retired : 0));
                          return activity;
                        });

ASTERISM_DETAIL_GENERIC((class Visit), Activity, visit_listed, (size_t id, Visit visit), {
  const Activity none = {0, 0, 0};
  return id == no_vertex ? none : visit(id);
});

ASTERISM_FUNCTION(bool, is_listening, (uint8_t mark), { return (mark & is_retired) == 0; });
ASTERISM_FUNCTION(bool, is_sender, (uint32_t id, Vec<uint8_t> marks), { return (marks(id) & has_sent) != 0; });
ASTERISM_FUNCTION(bool, is_active, (size_t id, Vec<uint8_t> marks),
                  { return (marks(id) & (has_sent | is_awake)) != 0; });

// An active vertex has one item of work for each message, and a last one that keeps it on the list.
ASTERISM_FUNCTION(size_t, items_of_vertex, (size_t id, Vec<uint8_t> marks, Vec<size_t> offsets), {
  if (id == no_vertex || !is_active(id, marks)) return 0;
  return (marks(id) & has_sent) != 0 ? offsets(id + 1) - offsets(id) + 1 : 1;
});

// Whether this thread is the first to put the vertex on this superstep's list.
ASTERISM_FUNCTION(bool, claim_vertex, (size_t id, uint32_t superstep, Shared<uint32_t> stamps), {
  const uint32_t old = load_acquire(stamps.data + id);
  return old != superstep && compare_and_swap(stamps.data + id, old, superstep) == old;
});

ASTERISM_DETAIL_GENERIC((class M), M, message_as_sent, (size_t id, size_t edge, Vec<M> sent), {
  (void)edge;
  return sent(id);
});

ASTERISM_DETAIL_GENERIC((class M, class Along), M, message_over_edge,
                        (size_t id, size_t edge, Vec<M> sent, Vec<double> weights, Along along),
                        { return along(sent(id), weights(edge)); });

// Gives the edge's target, or no_vertex if that is retired.
ASTERISM_DETAIL_GENERIC((class V, class Message, class Op), size_t, push_message,
                        (size_t id, size_t edge, Vec<uint32_t> targets, Vec<uint8_t> marks, Shared<uint32_t> heard,
                         Shared<V> messages, Message message, Op op),
                        {
                          if (!is_listening(marks(targets(edge)))) return no_vertex;
                          fold_among_others(targets(edge), message(id, edge), heard, messages, op);
                          return targets(edge);
                        });

ASTERISM_STRUCT(PushWork, { size_t items, block, superstep; });

// Each item leaves a vertex or a gap in the next list.
ASTERISM_DETAIL_GENERIC((class Push), size_t, push_block,
                        (size_t block, PushWork work, Vec<size_t> list, Vec<size_t> starts, Vec<size_t> offsets,
                         Push push, Shared<uint32_t> stamps, Shared<size_t> next),
                        {
                          const size_t end = min((block + 1) * work.block, work.items);
                          for (size_t item = block * work.block; item < end;) {
                            const size_t place = rank_among(item + 1, starts) - 1;
                            const size_t id = list(place);
                            const size_t last = (place + 1 < starts.size ? starts(place + 1) : work.items) - 1;
                            for (; item < end && item <= last; ++item) {
                              const size_t met = item < last ? push(id, offsets(id) + item - starts(place)) : id;
                              const bool is_new =
                                  met != no_vertex && claim_vertex(met, (uint32_t)work.superstep, stamps);
                              next.data[item] = is_new ? met : no_vertex;
                            }
                          }
                          return 0;
                        });

} // namespace detail
} // namespace asterism
