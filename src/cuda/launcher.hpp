// The CUDA calls that launch kernels and graphs on the stream of the calling worker.
#pragma once

#include "src/cuda/graph_cache.hpp"

namespace asterism::detail::cuda {

class StreamLauncher final : public Launcher {
public:
  void launch(LaunchList& list, std::size_t index) override;
  std::unique_ptr<Graph> make_graph(LaunchList& list) override;
};

} // namespace asterism::detail::cuda
