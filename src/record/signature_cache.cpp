#include "src/record/signature_cache.hpp"

#include <asterism/error.hpp>

#include <iostream>

namespace asterism::detail {
namespace {

// The cache starts afresh after so many, which bounds it in a program whose shapes never recur.
constexpr std::size_t most_signatures = 2048;

void describe(const ForEachAxis& numbers, Key& key) {
  const auto& [a, b, c, d] = numbers.values;
  key.add(numbers.count, a, b, c, d);
}

void describe_argument(const Call& call, std::size_t index, Key& key) {
  const Argument& argument = call.arguments[index];
  const ArgumentKind kind = call.recipe->arguments[index].kind;
  if (kind == ArgumentKind::Value) return;
  if (kind == ArgumentKind::Lazy) return key.add(argument.callee);
  const auto& [a, b, c, d] = argument.shape.extent;
  const Storage* const storage = argument.storage.get();
  std::size_t first_to_name_it = 0;
  while (call.arguments[first_to_name_it].storage.get() != storage) ++first_to_name_it;
  key.add(argument.shape.rank, a, b, c, d, argument.first, argument.step, argument.strides[0], first_to_name_it,
          storage != nullptr ? storage->bytes() : 0);
  if (storage != nullptr && storage->host().is_read_only()) key.add(~std::uint64_t{1});
  if (storage != nullptr && storage->is_spread) key.add(~std::uint64_t{0}, argument.room_bytes);
  if (argument.strides[0] != 0 || (kind == ArgumentKind::Region && argument.container != argument.shape))
    for (std::size_t axis = 0; axis < max_rank; ++axis)
      key.add(argument.container.extent[axis], argument.strides[axis]);
  if (kind == ArgumentKind::Kept) key.add(argument.layout.colour);
  if (kind == ArgumentKind::Offsets) key.add(argument.rows.get());
  if (kind == ArgumentKind::Pool) {
    describe(argument.pool.window, key);
    describe(argument.pool.stride, key);
  }
  if (kind != ArgumentKind::Region) return;
  const StencilOptions& stencil = argument.stencil;
  describe(stencil.radius, key);
  key.add(stencil.edge[0], stencil.edge[1], stencil.edge[2], stencil.edge[3], stencil.edges, stencil.is_separable);
  key.add_bytes(argument.value);
}

// It must have all that a Signature reads of a call, apart from the values.
Key key_of(const Call& call, const CallContext& context) {
  const auto bits = [](auto... flags) {
    unsigned all = 0;
    ((all = 2 * all + (flags ? 1 : 0)), ...);
    return all;
  };
  const CallOptions& options = call.options;
  const auto [function, op, other] = call.body->callees();
  Key key(16 + 12 * call.arguments.size());
  key.add(call.recipe, call.skeleton, function, op, other, call.line_length, call.grain, context.wanted, context.team,
          context.least_lanes, context.core_cache_bytes,
          bits(call.waits, call.exclusive, call.fills_border, call.reads_a_temporary, call.share.has_value(),
               options.split.has_value(), options.async, options.reproducible, options.gathers_by_columns,
               context.is_ranks_share));
  key.add_bytes(std::as_bytes(std::span(options.name)));
  if (options.split) key.add(options.split->cpu, options.split->cuda, options.split->opencl);
  if (call.share) key.add(call.share->first, call.share->last);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) describe_argument(call, index, key);
  return key;
}

// A kind of device is left out of a call that it cannot build, if other workers can run it.
// Not make_shared: the caller keeps changing the count of owners, and workers read what would lie beside it.
std::unique_ptr<Signature> signature_with_kernels(const Call& call, CallContext context) {
  auto made = std::make_unique<Signature>(call, context);
  for (const Team* team : made->placement.teams) {
    try {
      made->kernels.push_back(build_kernel(*made, *team, Trials::None));
    } catch (const Error& error) {
      const Device kind = team->kind;
      if (kind == Device::Cpu || (call.options.split && made->placement.fixed_shares[kind] > 0)) throw;
      const std::exception_ptr failure = std::current_exception();
      context.wanted &= ~mask_of(kind);
      try {
        made = signature_with_kernels(call, context);
      } catch (const Error&) {
        std::rethrow_exception(failure);
      }
      const std::string_view words = error.what();
      made->placement.left_out[kind] = words.substr(0, words.find('\n'));
      if (!made->instance->has_warned.exchange(true))
        std::cerr << "asterism: other workers will run this call. " + std::string(words) + "\n";
      break;
    }
  }
  return made;
}

} // namespace

std::shared_ptr<const Signature> SignatureCache::find(const Call& call, const CallContext& context) {
  const Key key = key_of(call, context);
  const std::lock_guard lock(mutex_);
  const auto found = known_.find(key);
  return found != known_.end() && !found->second->has_expired() ? found->second : nullptr;
}

std::shared_ptr<const Signature> SignatureCache::make(const Call& call, const CallContext& context) {
  const std::shared_ptr<Signature> made = signature_with_kernels(call, context);
  made->number = ++made_;
  if (made->number % most_signatures == 0) clear();
  Key key = key_of(call, context);
  const std::lock_guard lock(mutex_);
  known_.insert_or_assign(std::move(key), made);
  return made;
}

void SignatureCache::clear() {
  decltype(known_) dropped;
  const std::lock_guard lock(mutex_);
  dropped.swap(known_);
}

} // namespace asterism::detail
