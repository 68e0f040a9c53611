#include "src/execute/pieces.hpp"

#include "src/backend.hpp"
#include "src/cuda/backend.hpp"
#include "src/execute/openblas.hpp"
#include "src/record/checking.hpp"

#include <asterism/error.hpp>

namespace asterism::detail {
namespace {

Piece piece_of(const Pieces& pieces, std::size_t first, std::size_t last, cpu::Traffic traffic) {
  const Signature& signature = *pieces.op.signature;
  return {first,
          signature.geometry.places.position_at(pieces.cut[first]),
          signature.geometry.places.position_at(pieces.cut[last]),
          &signature.geometry.grid,
          signature.call.arguments.data(),
          pieces.data.data(),
          signature.call.recipe->outputs,
          traffic};
}

void launch_on_cuda(const Kernel& kernel, const portable::Launch& launch) {
  if (const auto rows = ProductRows::of(launch.call, launch.piece.first, launch.piece.last);
      rows && cuda::multiply_with_cublas(*rows, launch.piece, cuda::worker_queue(kernel.variant)))
    return;
  cuda::launch(kernel.cuda_program, launch);
}

} // namespace

void run_on_cpu(const Pieces& pieces, cpu::Traffic traffic) try {
  for (std::size_t index = pieces.first; index < pieces.last; ++index)
    if (const Piece piece = piece_of(pieces, index, index + 1, traffic); piece.first < piece.last)
      if (const auto rows = ProductRows::of(pieces.op.signature->call, piece.first, piece.last);
          !rows || !multiply_with_openblas(*rows, piece))
        pieces.op.body->run_on_cpu(pieces.pass, piece);
} catch (const BadRead& error) {
  refuse(pieces.op.signature->call, error.what());
}

void launch_on_device(const Pieces& pieces, const Team& device, const Kernel& kernel,
                      std::span<const Location> locations, void* total, const portable::FusedLaunch* fused) {
  Piece piece = piece_of(pieces, pieces.first, pieces.last, cpu::Traffic::Cached);
  piece.total = total;
  const Call& call = pieces.op.signature->call;
  // A sweep in place has left it nothing to do.
  if (call.recipe->pattern == Pattern::Copy && locations[0] == locations[1]) return;
  const portable::Launch launch{call, *pieces.op.body, pieces.pass, piece, locations, kernel.variant, fused};
  try {
    if (device.kind == Device::OpenCl) opencl::launch(*kernel.opencl_program, launch);
    else launch_on_cuda(kernel, launch);
    backend_of(device.kind).check_launches();
  } catch (const Error& error) {
    // What a user's own body throws is passed on as it is.
    if (call.recipe->pattern == Pattern::Custom) throw;
    refuse(call, error.what());
  }
}

} // namespace asterism::detail
