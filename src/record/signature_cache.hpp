// Finds the signature of a call that is like an earlier one, with no check and no allocation.
#pragma once

#include "src/record/key.hpp"
#include "src/record/signature.hpp"

#include <unordered_map>

namespace asterism::detail {

class SignatureCache {
public:
  // Null if no such call has been seen.
  std::shared_ptr<const Signature> find(const Call& call, const CallContext& context);
  // Throws if the call is misuse, if no worker can run it, or if its kernels cannot be built.
  std::shared_ptr<const Signature> make(const Call& call, const CallContext& context);
  void clear();

private:
  SpinLock mutex_;
  std::unordered_map<Key, std::shared_ptr<const Signature>, Key::Hash> known_;
  std::atomic<std::uint64_t> made_ = 0;
};

SignatureCache& signature_cache();

} // namespace asterism::detail
