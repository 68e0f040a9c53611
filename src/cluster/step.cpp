#include "src/cluster/step.hpp"

#include "src/cluster/jobs_in_flight.hpp"
#include "src/queue/waiting.hpp"
#include "src/runtime/ledger.hpp"
#include "src/runtime/progress.hpp"
#include "src/trace/recorder.hpp"

#include <asterism/detail/ranks.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

constexpr std::size_t largest_message = std::size_t{256} << 20;
// A notice's tag is its step's number. Other tags follow from all steps so far, so ranks that differ exchange no data.
constexpr std::uint64_t least_data_tag = std::uint64_t{1} << 62;

constinit std::int64_t steps_so_far = 0;
constinit Fingerprint history;

struct Notice {
  std::uint64_t history = 0;
  std::array<char, 56> what{};
};

std::span<std::byte> bytes_of(auto& object) { return std::as_writable_bytes(std::span(&object, 1)); }

class Running {
public:
  Running() { count_as_a_call(ended_); }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { ended_->count_down(); }

  Notice own, heard;

private:
  std::shared_ptr<Countdown> ended_ = std::make_shared<Countdown>(1);
};

void compare(const Running& step, std::size_t other_rank) {
  if (step.own.history == step.heard.history) return;
  const bool are_alike = step.own.what == step.heard.what;
  end_job(std::string("it has come to ") + step.own.what.data() + ", where rank " + std::to_string(other_rank) +
          " has come to " + (are_alike ? "one with other containers or sizes" : step.heard.what.data()) +
          ". All ranks must make the same containers, calls and views, in the same order");
}

// The start of a parcel travels with its size, so that a small one takes one message.
struct Head {
  std::size_t size = 0;
  std::array<std::byte, 248> start{};
};

void wait_until_dropped(const auto& use) {
  const auto dropped = std::make_shared<Countdown>(1);
  use(std::shared_ptr<void>(nullptr, [dropped](void* /*null*/) { dropped->count_down(); }));
  dropped->wait();
}

Parcel pass_on(Step& step, Parcel out, std::size_t to, std::size_t from) {
  const auto inline_size = [](const Head& head) { return std::min(head.size, head.start.size()); };
  Head sent{out.size()};
  Head heard;
  std::copy_n(out.begin(), inline_size(sent), sent.start.begin());
  wait_until_dropped([&](const std::shared_ptr<void>& kept) {
    step.prepare(false, from, bytes_of(heard))(kept);
    step.prepare(true, to, bytes_of(sent))(kept);
  });
  Parcel in(heard.size);
  std::copy_n(heard.start.begin(), inline_size(heard), in.begin());
  wait_until_dropped([&](const std::shared_ptr<void>& kept) {
    step.prepare(false, from, std::span(in).subspan(inline_size(heard)))(kept);
    step.prepare(true, to, std::span(out).subspan(inline_size(sent)))(kept);
  });
  return in;
}

} // namespace

Step::Step(std::string_view what, Fingerprint fingerprint) {
  const World& all = met_world();
  history.add(fingerprint.value());
  history.add(std::hash<std::string_view>{}(what));
  first_tag_ = least_data_tag + (history.value() >> 3);
  const auto running = std::make_shared<Running>();
  running_ = running;
  running->own.history = history.value();
  what.copy(running->own.what.data(), running->own.what.size() - 1);
  const std::size_t before = (all.rank + all.ranks - 1) % all.ranks;
  const std::int64_t tag = ++steps_so_far;
  all.transport->receive({bytes_of(running->heard), before, tag, [running, before] { compare(*running, before); }});
  all.transport->send({bytes_of(running->own), (all.rank + 1) % all.ranks, tag, [running] {}});
  count_sent(sizeof(Notice));
}

Step::Post Step::prepare(bool is_outward, std::size_t peer, std::span<std::byte> bytes) {
  std::uint64_t& used = tags_used_[{is_outward, peer}];
  const auto first_tag = static_cast<std::int64_t>(first_tag_ + used);
  used += divide_up(bytes.size(), largest_message);
  if (is_outward) count_sent(bytes.size());
  return [=, running = running_](const std::shared_ptr<void>& kept) {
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

// Each round doubles the parcels that a rank has, which are its own and those of the ranks after it.
std::vector<Parcel> parcels_of_ranks(const char* what, Parcel own) {
  Step step(what, {});
  const std::size_t rank = world().rank;
  const std::size_t ranks = world().ranks;
  std::vector<Parcel> all{std::move(own)};
  while (all.size() < ranks) {
    const std::size_t distance = all.size();
    const std::size_t count = std::min(distance, ranks - distance);
    Parcel out;
    for (const Parcel& parcel : std::span(all).first(count)) pack(parcel, out);
    const Parcel in = pass_on(step, std::move(out), (rank + ranks - distance) % ranks, (rank + distance) % ranks);
    for (std::span<const std::byte> rest(in); !rest.empty();) all.push_back(unpack<Parcel>(rest));
  }
  std::ranges::rotate(all, all.end() - static_cast<std::ptrdiff_t>(rank));
  return all;
}

void meet(const char* what) {
  JobsInFlight::finish_all();
  parcels_of_ranks(what, {});
  wait_for_all_calls();
}

} // namespace asterism::detail
