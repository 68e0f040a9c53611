#include "src/cuda/launcher.hpp"

#include "src/cuda/state.hpp"

namespace asterism::detail::cuda {
namespace {

cudaLaunchAttribute carveout_of(const LaunchConfig& config) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
  attribute.val.sharedMemCarveout = config.carveout;
  return attribute;
}

cudaKernelNodeParams node_of(LaunchList& list, std::size_t index) {
  const LaunchConfig& config = list.config(index);
  return {config.kernel, dim3(config.blocks), dim3(config.threads), 0, list.parameters(index), nullptr};
}

class KernelGraph final : public Graph {
public:
  bool build(LaunchList& list) {
    cudaGraph_t graph = nullptr;
    if (!succeeds(cudaGraphCreate(&graph, 0))) return false;
    graph_.reset(graph);
    nodes_.resize(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
      const cudaKernelNodeParams node = node_of(list, index);
      const cudaGraphNode_t* const previous = index > 0 ? &nodes_[index - 1] : nullptr;
      if (!succeeds(cudaGraphAddKernelNode(&nodes_[index], graph, previous, index > 0 ? 1 : 0, &node))) return false;
      // It is only a hint, so the graph is good without it.
      if (const cudaLaunchAttribute carveout = carveout_of(list.config(index)); carveout.val.sharedMemCarveout != 0)
        succeeds(cudaGraphKernelNodeSetAttribute(nodes_[index], carveout.id, &carveout.val));
    }
    cudaGraphExec_t executable = nullptr;
    if (!succeeds(cudaGraphInstantiate(&executable, graph, 0))) return false;
    executable_.reset(executable);
    return true;
  }

  bool update(LaunchList& list, std::size_t index) override {
    const cudaKernelNodeParams node = node_of(list, index);
    return succeeds(cudaGraphExecKernelNodeSetParams(executable_.get(), nodes_[index], &node));
  }

  void launch() override {
    check(cudaGraphLaunch(executable_.get(), starpu_cuda_get_local_stream()));
    ++state().graph_launches;
  }

private:
  Owned<cudaGraph_t, cudaGraphDestroy> graph_; // an update names its nodes
  std::vector<cudaGraphNode_t> nodes_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_; // CUDA lets a launch of it finish
};

} // namespace

void StreamLauncher::launch(LaunchList& list, std::size_t index) {
  const LaunchConfig& config = list.config(index);
  cudaLaunchAttribute carveout = carveout_of(config);
  const cudaLaunchConfig_t where{dim3(config.blocks), dim3(config.threads),          0, starpu_cuda_get_local_stream(),
                                 &carveout,           config.carveout != 0 ? 1U : 0U};
  check(cudaLaunchKernelExC(&where, config.kernel, list.parameters(index)));
}

std::unique_ptr<Graph> StreamLauncher::make_graph(LaunchList& list) {
  auto graph = std::make_unique<KernelGraph>();
  if (!graph->build(list)) return nullptr;
  return graph;
}

} // namespace asterism::detail::cuda
