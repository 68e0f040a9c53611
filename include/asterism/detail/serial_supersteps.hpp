// Many supersteps in one call on one thread, for a frontier that is too small to share out.
#pragma once

#include <asterism/detail/supersteps.hpp>

namespace asterism::detail {

// In edges that carry a message and in active vertices, together.
ASTERISM_CONSTANT(size_t, largest_serial_frontier, 32768);
// After so many in a row, the data leaves a device for that core.
inline constexpr std::size_t small_frontiers_worth_a_move = 64;

// The vertices of the last superstep are `count` entries of the lists, from `first` on.
ASTERISM_STRUCT(SerialStop, {
  Activity activity;
  size_t superstep, first, count, work;
});

ASTERISM_DETAIL_GENERIC((class V), V, message_as_it_is, (V message, size_t edge), {
  (void)edge;
  return message;
});

ASTERISM_DETAIL_GENERIC((class V, class Along), V, message_with_weight,
                        (V message, size_t edge, Vec<double> weights, Along along),
                        { return along(message, weights(edge)); });

// Carries one vertex's messages, and lists the vertices that must run next. It gives the list's new end. A vertex is
// on the list if it has a message or is awake, so it needs no stamp.
ASTERISM_DETAIL_GENERIC((class V, class Arriving, class Op), size_t, push_alone,
                        (size_t id, size_t end, Shared<size_t> lists, Vec<size_t> offsets, Vec<uint32_t> targets,
                         Shared<uint8_t> marks, Shared<V> sent, Shared<uint32_t> heard, Shared<V> messages,
                         Arriving arriving, Op op),
                        {
                          const uint8_t mark = marks.data[id];
                          if ((mark & is_awake) != 0) lists.data[end++] = id;
                          if ((mark & has_sent) == 0) return end;
                          marks.data[id] = mark & (is_awake | is_retired);
                          const V message = sent.data[id];
                          const size_t last = offsets(id + 1);
                          for (size_t edge = offsets(id); edge < last; ++edge) {
                            const uint32_t target = targets(edge);
                            const uint8_t of_target = marks.data[target];
                            if (!is_listening(of_target)) continue;
                            if (heard.data[target] == 0 && (of_target & is_awake) == 0) lists.data[end++] = target;
                            fold_alone(target, arriving(message, edge), heard, messages, op);
                          }
                          return end;
                        });

// It starts after a superstep that has visited those vertices, and ends after another.
ASTERISM_DETAIL_GENERIC((class Push, class Visit), SerialStop, run_serially,
                        (size_t only, size_t superstep, size_t last, Vec<size_t> visited, Shared<uint8_t> marks,
                         Shared<size_t> lists, Push push, Visit visit),
                        {
                          SerialStop stop = {{0, 0, 0}, superstep, only, 0, 0};
                          for (size_t at = 0; at < visited.size; ++at)
                            if (visited(at) != no_vertex && (marks.data[visited(at)] & (has_sent | is_awake)) != 0)
                              lists.data[stop.count++] = visited(at);
                          do {
                            const size_t first = largest_serial_frontier - stop.first;
                            size_t end = first;
                            for (size_t at = stop.first; at < stop.first + stop.count; ++at)
                              end = push(lists.data[at], end);
                            Activity sum = {0, 0, 0};
                            for (size_t at = first; at < end; ++at)
                              sum = joined_activity(sum, visit(lists.data[at], stop.superstep));
                            stop.activity = sum;
                            stop.first = first;
                            stop.count = end - first;
                            stop.work += stop.count + sum.edges;
                          } while (++stop.superstep < last && stop.activity.active > 0 &&
                                   stop.activity.active + stop.activity.edges <= largest_serial_frontier);
                          return stop;
                        });

} // namespace asterism::detail
