// The C++ names and the order of the enumerators here are those of release 0.1.0. They must not follow later renames.
#include "perfmodels/version_1_outline.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

namespace asterism::detail {
namespace {

using Types = std::span<const TypeName>;

constexpr std::array argument_kinds{"element", "strided", "index",  "place", "whole", "rows",    "cols",   "region",
                                    "pool",    "kept",    "scalar", "value", "lazy",  "offsets", "shared", "updated"};
constexpr std::array walks{"runs", "rows", "cols"};
constexpr const char* size_type = "unsigned long";

constexpr std::pair<std::string_view, const char*> library_functions[] = {
    {"Identity", "identity"},
    {"Minimum", "minimum"},
    {"Maximum", "maximum"},
    {"Always", "formula true"},
    {"KeepFirst", "formula $0"},
    {"Gathered", "portable element_at"},
    {"LeftFactor", "portable left_element"},
    {"Magnitude", "portable magnitude_of"},
    {"MessageAsSent", "portable message_as_sent"},
    {"RightFactor", "portable right_element"},
    {"Square", "portable square_of"},
    {"StringAt", "portable string_at"},
    {"Transposed", "portable transposed_element"}};

constexpr std::pair<std::string_view, const char*> ranks_of_containers[] = {
    {"Vector", "1"}, {"SparseMatrix", "1"}, {"Matrix", "2"}, {"Tensor3", "3"}, {"Tensor4", "4"}};

bool is(const TypeName& type, std::string_view ours) { return type.is_ours() && type.unqualified() == ours; }

const TypeName& part(const TypeName& type, std::size_t index) { return type.arguments.at(index); }

Types parts_from(const TypeName& type, std::size_t first) {
  if (first > type.arguments.size()) throw std::out_of_range("too few template arguments");
  return Types(type.arguments).subspan(first);
}

const char* word_for(const auto& words, const TypeName& enumerator) { return words.at(std::stoul(enumerator.name)); }

std::string function_words(const TypeName& function) {
  constexpr std::string_view portable = "asterism_function_";
  if (function.unqualified().starts_with(portable))
    return "portable " + std::string(function.unqualified().substr(portable.size()));
  if (function.name == "std::plus" || function.name == "std::multiplies") {
    const std::string operand = part(function, 0).spelling();
    return std::string(function.unqualified()) + (operand == "void" ? "" : " " + operand);
  }
  for (const auto& [name, words] : library_functions)
    if (is(function, name)) return words;
  throw std::out_of_range("a plain callable");
}

// Throws std::logic_error at whatever that release would not have written.
class Outline {
public:
  explicit Outline(const TypeName& body) {
    if (is(body, "CopyBody")) {
      text_ = "copy";
    } else if (is(body, "MapBody")) {
      head("map", part(body, 1), "identity");
      output(part(body, 0));
      inputs(part(body, 1));
    } else if (is(body, "ReduceBody") || is(body, "EachBody")) {
      head("reduce", part(body, 0), is(body, "EachBody") ? "maximum" : function_words(part(body, 1)));
      inputs(part(body, 0));
    } else if (is(body, "ScanBody")) {
      text_ = "scan " + part(body, 0).spelling() + "; identity; " + function_words(part(body, 2));
      binding(part(body, 1));
    } else if (is(body, "LinesBody")) {
      head(std::string("lines ") + word_for(walks, part(body, 0)) + (part(body, 1).name == "1" ? " pairs" : ""),
           part(body, 3), function_words(part(body, 4)));
      output(part(body, 2));
      inputs(part(body, 3));
    } else if (is(body, "SegmentsBody")) {
      segments(body);
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  // Application<Result, Rank, Function, Bindings...>
  void head(const std::string& pattern, const TypeName& application, const std::string& op) {
    text_ = pattern + " " + part(application, 0).spelling() + " " + part(application, 1).name + "; " +
            function_words(part(application, 2)) + "; " + op;
  }

  void inputs(const TypeName& application) {
    for (const TypeName& each : parts_from(application, 3)) binding(each);
  }

  // SegmentsBody<HasFlags, Output, Wanted, Counts, Application, Operator>
  void segments(const TypeName& body) {
    head("segments", part(body, 4), function_words(part(body, 5)));
    output(part(body, 1));
    if (part(body, 0).name == "1") add("out element", {"unsigned"}, "1");
    add("offsets", {size_type}, "1");
    add("whole", {size_type}, "1");
    for (const TypeName* condition : {&part(body, 2), &part(body, 3)}) {
      add("lazy " + function_words(part(*condition, 2)) + " " + std::to_string(parts_from(*condition, 3).size()));
      inputs(*condition);
    }
    inputs(part(body, 4));
  }

  void output(const TypeName& out) {
    if (is(out, "OneOutput"))
      return add(std::string("out ") + word_for(argument_kinds, part(out, 2)), part(out, 0), part(out, 1).name);
    // OutputBinding<Outputs<Containers...>>
    for (const TypeName& each : part(out, 0).arguments) {
      if (is(each, "Strided")) add("out strided", part(each, 0), "1");
      else add("out element", part(each, 0), is(each, "Scalar") ? "1" : dense_rank(each).value_or(""));
    }
  }

  void binding(const TypeName& bound) { argument(is(bound, "Binding") ? part(bound, 0) : bound); }

  static std::optional<std::string> dense_rank(const TypeName& type) {
    for (const auto& [name, rank] : ranks_of_containers)
      if (is(type, name)) return rank;
    if (is(type, "ElementBinding") || is(type, "Slice") || is(type, "Temporary") || is(type, "Container"))
      return part(type, 1).name;
    return std::nullopt;
  }

  void argument(const TypeName& given) {
    if (const std::optional<std::string> rank = dense_rank(given)) add("element", part(given, 0), *rank);
    else if (is(given, "Strided")) add("strided", part(given, 0), "1");
    else if (is(given, "Scalar")) add("scalar", part(given, 0), "1");
    else if (is(given, "Indices")) add("index", {size_type}, part(given, 0).name);
    else if (is(given, "FlatIndex")) add("place", {size_type}, "0");
    else if (is(given, "PoolsOf")) add("pool", part(given, 0), part(given, 1).name);
    else if (is(given, "Selected")) add(word_for(argument_kinds, part(given, 0)), part(given, 1), part(given, 2).name);
    else if (is(given, "RegionOf")) along(part(given, 2), [&] { add("region", part(given, 0), part(given, 1).name); });
    else if (is(given, "Side")) along(part(given, 0), [&] { argument(part(given, 1)); });
    else if (is(given, "Lazy")) with_operands("lazy " + function_words(part(given, 0)), parts_from(given, 1), "");
    else if (is(given, "Deferred"))
      with_operands("closure " + function_words(part(given, 1)), parts_from(given, 2), signature(part(given, 0)));
    else if (is(given, "SparseRows")) sparse_rows(part(part(given, 0), 0));
    else if (is(given, "Strings")) strings();
    else add("value", given, "0");
  }

  void with_operands(const std::string& function, Types operands, const std::string& types) {
    add(function + " " + std::to_string(operands.size()) + types);
    for (const TypeName& operand : operands) argument(operand);
  }

  // A closure that gives nothing is described as giving an int, and a pointer as what it points to.
  static std::string signature(const TypeName& function) {
    std::string types = " " + (part(function, 0).name == "void" ? "int" : part(function, 0).spelling());
    for (const TypeName& parameter : parts_from(function, 1))
      types += " " + (parameter.name == "*" ? part(parameter, 0) : parameter).spelling();
    return types;
  }

  void sparse_rows(const TypeName& value) {
    add("offsets", {size_type}, "1");
    add("element", {"unsigned"}, "1");
    add("element", value, "1");
  }

  void strings() {
    add("lazy " + function_words({"asterism::detail::StringAt"}) + " 3");
    add("index", {size_type}, "1");
    add("whole", {size_type}, "1");
    add("whole", {"char"}, "1");
  }

  void along(const TypeName& axis, const auto& add_arguments) {
    along_ = axis.name == "-1" ? "" : " along " + axis.name;
    add_arguments();
    along_.clear();
  }

  void add(const std::string& kind, const TypeName& element, const std::string& rank) {
    add(kind + " " + element.spelling() + " " + rank);
  }
  void add(const std::string& entry) { text_ += "; " + entry + along_; }

  std::string text_;
  std::string along_;
};

} // namespace

bool had_no_text_in_version_1(std::string_view function) {
  return std::ranges::any_of(library_functions,
                             [&](const auto& entry) { return entry.second == "portable " + std::string(function); });
}

std::string version_1_outline(const TypeName& instance) {
  try {
    return Outline(instance).text();
  } catch (const std::logic_error&) {
    return "";
  }
}

} // namespace asterism::detail
