#include "src/cluster/step.hpp"

#include "src/cluster/notices.hpp"
#include "src/queue/waiting.hpp"
#include "src/runtime/ledger.hpp"
#include "src/runtime/progress.hpp"
#include "src/trace/recorder.hpp"

#include <asterism/codelets/common/grid.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

constexpr std::size_t largest_message = std::size_t{256} << 20;
// Notices have the tags below it.
constexpr std::uint64_t least_tag = std::uint64_t{1} << 62;

constinit Fingerprint steps_so_far;

std::shared_ptr<void> counting_down_when_dropped(const std::shared_ptr<Countdown>& countdown) {
  return {countdown.get(), [countdown](void* /*itself*/) { countdown->count_down(); }};
}

} // namespace

Step::Step(std::string_view what, Fingerprint fingerprint) {
  met_world();
  steps_so_far.add(fingerprint.value());
  steps_so_far.add(std::hash<std::string_view>{}(what));
  history_ = steps_so_far.value();
  notices().add(history_, what);
}

void Step::count_as_running() {
  const auto ended = std::make_shared<Countdown>(1);
  count_as_a_call(ended);
  running_ = counting_down_when_dropped(ended);
}

Step::Post Step::prepare(const Transfer& transfer) {
  std::uint64_t& used = tags_used_[{transfer.is_outward, transfer.peer}];
  const auto first_tag = static_cast<std::int64_t>(least_tag + (history_ >> 3) + used);
  used += divide_up(transfer.bytes.size(), largest_message);
  if (transfer.is_outward) count_sent(transfer.bytes.size());
  return [first_tag, is_outward = transfer.is_outward, peer = transfer.peer, bytes = transfer.bytes,
          running = running_](const std::shared_ptr<void>& kept) {
    std::int64_t tag = first_tag;
    for (std::size_t done = 0; done < bytes.size(); done += largest_message, ++tag) {
      const std::size_t size = std::min(bytes.size() - done, largest_message);
      if (is_outward) trace::add_message_end(true, peer, tag, size);
      // What is kept goes first, since the end of the step may be that of the runtime.
      Message message{bytes.subspan(done, size), peer, tag,
                      [running, held = kept, is_outward, peer, tag, size]() mutable {
                        if (!is_outward) trace::add_message_end(false, peer, tag, size);
                        held.reset();
                      }};
      if (is_outward) world().transport->send(std::move(message));
      else world().transport->receive(std::move(message));
    }
  };
}

Step::Post Step::together(std::vector<Post> posts) {
  return [all = std::make_shared<const std::vector<Post>>(std::move(posts))](const std::shared_ptr<void>& kept) {
    if (all->size() == 1) all->front()(kept);
    if (all->size() <= 1) return;
    const auto held = std::make_shared<std::shared_ptr<void>>(kept);
    const auto post_all = [all, held] {
      for (const Post& post : *all) post(*held);
    };
    // What is kept goes before the posts, which keep the step running.
    world().transport->hand_over(post_all, [all, held] { *held = nullptr; });
  };
}

void Step::carry_out(std::span<const Transfer> transfers) {
  std::array<std::vector<std::span<std::byte>>, 2> own;
  std::vector<Post> posts;
  for (const Transfer& transfer : transfers) {
    if (transfer.peer == world().rank) own[transfer.is_outward ? 0 : 1].push_back(transfer.bytes);
    else if (!transfer.bytes.empty()) posts.push_back(prepare(transfer));
  }
  const auto ended = std::make_shared<Countdown>(1);
  together(std::move(posts))(counting_down_when_dropped(ended));
  for (std::size_t index = 0; index < own[0].size(); ++index) std::ranges::copy(own[0][index], own[1][index].begin());
  ended->wait();
}

} // namespace asterism::detail
