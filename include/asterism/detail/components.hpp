// Union-find for many threads at once. A parent is never greater than its child, so a root is its tree's least vertex.
#pragma once

#include <asterism/detail/places.hpp>

namespace asterism::detail {

// It halves the path on its way. Any ancestor will do as a parent, so those stores need no order.
ASTERISM_FUNCTION(uint32_t, root_of, (uint32_t id, Shared<uint32_t> parents), {
  for (uint32_t parent = load_acquire(parents.data + id); parent != id; parent = load_acquire(parents.data + id)) {
    const uint32_t grandparent = load_acquire(parents.data + parent);
    if (grandparent == parent) return parent;
    store_relaxed(parents.data + id, grandparent);
    id = grandparent;
  }
  return id;
});

// Gives the root of both.
ASTERISM_FUNCTION(uint32_t, unite, (uint32_t a, uint32_t b, Shared<uint32_t> parents), {
  for (;;) {
    a = root_of(a, parents);
    b = root_of(b, parents);
    if (a == b || compare_and_swap(parents.data + max(a, b), max(a, b), min(a, b)) == max(a, b)) return min(a, b);
  }
});

// A thread takes a chunk of the edges, whatever vertices they leave.
ASTERISM_FUNCTION(size_t, unite_ends,
                  (size_t own, size_t chunk, Vec<size_t> offsets, Vec<uint32_t> targets, Shared<uint32_t> parents), {
                    const size_t end = min((own + 1) * chunk, targets.size);
                    size_t source = rank_among(own * chunk + 1, offsets) - 1;
                    for (size_t edge = own * chunk; edge < end; ++source) {
                      if (offsets(source + 1) <= edge) source = rank_among(edge + 1, offsets) - 1;
                      uint32_t root = root_of((uint32_t)source, parents);
                      for (const size_t last = min(offsets(source + 1), end); edge < last; ++edge)
                        if (load_acquire(parents.data + targets(edge)) != root)
                          root = unite(root, targets(edge), parents);
                    }
                    return 0;
                  });

ASTERISM_FUNCTION(size_t, label_by_root, (size_t id, Shared<uint32_t> parents, Shared<uint32_t> labels), {
  labels.data[id] = root_of((uint32_t)id, parents);
  return 0;
});

} // namespace asterism::detail
