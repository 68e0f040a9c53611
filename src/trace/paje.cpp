#include "src/trace/paje.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <ostream>
#include <ranges>

namespace asterism::detail::trace {
namespace {

enum Code : std::uint8_t {
  ContainerType,
  StateType,
  LinkType,
  EntityValue,
  CreateContainer,
  DestroyContainer,
  PushState,
  PopState,
  StartLink,
  EndLink,
};

void define_events(std::ostream& file) {
  const auto define = [&](Code code, const char* name, std::initializer_list<std::string_view> fields) {
    file << "%EventDef Paje" << name << ' ' << +code << '\n';
    for (const std::string_view field : fields)
      file << "% " << field << (field == "Time" ? " date\n" : field == "Color" ? " color\n" : " string\n");
    file << "%EndEventDef\n";
  };
  define(ContainerType, "DefineContainerType", {"Alias", "Type", "Name"});
  define(StateType, "DefineStateType", {"Alias", "Type", "Name"});
  define(LinkType, "DefineLinkType", {"Alias", "Type", "StartContainerType", "EndContainerType", "Name"});
  define(EntityValue, "DefineEntityValue", {"Alias", "Type", "Name", "Color"});
  define(CreateContainer, "CreateContainer", {"Time", "Alias", "Type", "Container", "Name"});
  define(DestroyContainer, "DestroyContainer", {"Time", "Type", "Name"});
  define(PushState, "PushState", {"Time", "Type", "Container", "Value"});
  define(PopState, "PopState", {"Time", "Type", "Container"});
  define(StartLink, "StartLink", {"Time", "Type", "Container", "StartContainer", "Value", "Key"});
  define(EndLink, "EndLink", {"Time", "Type", "Container", "EndContainer", "Value", "Key"});
}

// Paje has no escapes, and its readers have limits on a line.
std::string as_field(std::string_view name) {
  constexpr std::size_t longest = 200;
  std::string text = "\"";
  for (const char c : name) {
    const bool goes_on_with_a_character = (c & 0xc0) == 0x80;
    if (text.size() > longest + (goes_on_with_a_character ? 3 : 0)) return text + "...\"";
    if (c == '"') text += "''";
    else if (c == '\n') text += "\\n";
    else text += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return text + '"';
}

// Each hue is a golden angle from the one before, so any number of them stay apart.
void write_colour(std::ostream& file, std::size_t number) {
  const double hue = 4 + 2.39996 * static_cast<double>(number);
  const auto part = [&](int third) { return 0.58 + 0.34 * std::cos(hue - 2.0944 * third); };
  file << '"' << part(0) << ' ' << part(1) << ' ' << part(2) << '"';
}

// A container of the trace: a rank (r), one of its memories (m) or one of its lanes (l).
struct Place {
  char type;
  std::size_t rank, index;
};

std::ostream& operator<<(std::ostream& file, const Place& place) {
  return file << place.type << place.rank << '_' << place.index;
}

struct Event {
  double time;
  Code code;
  Place place;
  std::size_t value = 0; // a skeleton's number, or a link's bytes
  std::size_t key = 0;
};

class Writer {
public:
  Writer(std::ostream& file, std::span<const Recording> ranks) : file_(file), ranks_(ranks) {}

  void run() {
    file_ << std::fixed << std::setprecision(6);
    define_events(file_);
    define_types();
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) add_rank(rank);
    add_messages();
    std::ranges::stable_sort(events_, {}, &Event::time);
    for (const Event& event : events_) write(event);
    const double end = std::max(events_.empty() ? 0 : events_.back().time, ranks_.front().totals.seconds);
    for (const Place& place : places_ | std::views::reverse)
      line(DestroyContainer, end) << place.type << ' ' << place << '\n';
    line(DestroyContainer, end) << "p program\n";
  }

private:
  std::ostream& line(Code code) { return file_ << +code << ' '; }
  std::ostream& line(Code code, double time) { return line(code) << 1e3 * time << ' '; }

  void define_types() {
    for (const char* type : {"p 0 Program", "r p Rank", "m r Memory", "l m Worker"})
      line(ContainerType) << type << '\n';
    line(StateType) << "task l Task\n";
    line(LinkType) << "transfer p m m Transfer\n";
    for (const Recording& rank : ranks_)
      for (const std::string& name : rank.skeletons) skeletons_.try_emplace(as_field(name), skeletons_.size());
    for (const auto& [name, number] : skeletons_) {
      write_colour(line(EntityValue) << "asterism.skeleton." << number << " task " << name << ' ', number);
      file_ << '\n';
    }
    line(CreateContainer, 0) << "program p 0 Program\n";
  }

  void create(const Place& place, const auto& parent, const std::string& name) {
    line(CreateContainer, 0) << place << ' ' << place.type << ' ' << parent << ' ' << as_field(name) << '\n';
    places_.push_back(place);
  }

  void add_rank(std::size_t rank) {
    const Recording& own = ranks_[rank];
    const std::string name = "Rank " + std::to_string(rank);
    const std::string prefix = ranks_.size() > 1 ? name + " " : "";
    create({'r', rank, 0}, "program", name);
    for (std::size_t memory = 0; memory < own.memories.size(); ++memory)
      create({'m', rank, memory}, Place{'r', rank, 0}, prefix + own.memories[memory]);
    for (std::size_t lane = 0; lane < own.lanes.size(); ++lane)
      create({'l', rank, lane}, Place{'m', rank, own.lanes[lane].memory}, prefix + own.lane_names[lane]);

    std::vector<std::size_t> numbers;
    numbers.reserve(own.skeletons.size());
    for (const std::string& skeleton : own.skeletons) numbers.push_back(skeletons_.at(as_field(skeleton)));
    for (const Span& span : own.spans) {
      events_.push_back({span.start, PushState, {'l', rank, span.lane}, numbers[span.skeleton]});
      events_.push_back({span.end, PopState, {'l', rank, span.lane}});
    }
    for (const Transfer& one : own.transfers)
      link({'m', rank, one.from}, {'m', rank, one.to}, one.bytes, one.start, one.end);
  }

  // A message is left out if either rank had no room for its end.
  void add_messages() {
    std::map<std::tuple<std::size_t, std::size_t, std::int64_t>, double> sent;
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank)
      for (const MessageEnd& end : ranks_[rank].messages)
        if (end.is_outward) sent[{rank, end.peer, end.tag}] = end.time;
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank)
      for (const MessageEnd& end : ranks_[rank].messages)
        if (const auto start = sent.find({end.peer, rank, end.tag}); !end.is_outward && start != sent.end())
          link({'m', end.peer, 0}, {'m', rank, 0}, end.bytes, start->second, end.time);
  }

  // The ranks' clocks agree only within a message's latency.
  void link(const Place& from, const Place& to, std::size_t bytes, double start, double end) {
    const std::size_t key = events_.size();
    events_.push_back({start, StartLink, from, bytes, key});
    events_.push_back({std::max(start, end), EndLink, to, bytes, key});
  }

  void write(const Event& event) {
    line(event.code, event.time);
    if (event.code == PushState) file_ << "task " << event.place << " asterism.skeleton." << event.value << '\n';
    else if (event.code == PopState) file_ << "task " << event.place << '\n';
    else file_ << "transfer program " << event.place << " \"" << event.value << " bytes\" " << event.key << '\n';
  }

  std::ostream& file_;
  std::span<const Recording> ranks_;
  std::map<std::string, std::size_t> skeletons_;
  std::vector<Place> places_;
  std::vector<Event> events_;
};

} // namespace

void write_paje(std::ostream& file, std::span<const Recording> ranks) { Writer(file, ranks).run(); }

} // namespace asterism::detail::trace
