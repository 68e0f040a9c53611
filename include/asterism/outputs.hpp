#pragma once

#include <asterism/detail/output_binding.hpp>

namespace asterism {
namespace detail {

template <class... Outs>
struct Outputs {
  std::array<Selection, sizeof...(Outs)> selections;
};

template <class... Outs>
inline constexpr bool is_output<Outputs<Outs...>> = true;
template <class... Outs>
inline constexpr bool is_output<const Outputs<Outs...>> = true;

template <class First, class... Others>
struct OutputBinding<Outputs<First, Others...>> {
  template <class Returned>
  using Result = std::remove_cvref_t<Returned>;
  static constexpr int rank = OutputBinding<First>::rank;
  static constexpr std::size_t entries = 1 + sizeof...(Others);

  template <class Whole>
  static void add_types(std::vector<ArgumentType>& types) {
    static_assert(std::is_class_v<Whole>, "with outputs(), the function must return a struct, a pair or a tuple");
    OutputBinding<First>::template add_types<Whole>(types);
    (OutputBinding<Others>::template add_types<Whole>(types), ...);
    // Only kernels that are built from source need to know where the members lie, and they take only plain data.
    constexpr bool is_struct = std::is_trivially_copyable_v<Whole>;
    if constexpr (is_struct || (PlainData<Whole> && std::is_default_constructible_v<Whole>)) {
      const Whole whole = [] {
        if constexpr (is_struct) return all_zero<Whole>();
        else return Whole();
      }();
      ArgumentType* type = types.data();
      const auto place = [&]<class Member>(const Member& member) {
        type->member = type_info_of<Member>();
        type->member_offset = reinterpret_cast<std::uintptr_t>(&member) - reinterpret_cast<std::uintptr_t>(&whole);
        type->is_of_a_tuple = !is_struct;
        ++type;
      };
      with_members<entries>(whole, [&](const auto&... members) { (place(members), ...); });
    }
  }

  static void describe(const Outputs<First, Others...>& outputs, ArgumentList& into) {
    for (const Selection& selection : outputs.selections) add_argument(into, selection);
  }

  static auto sink(const Argument* arguments, void* const* data) {
    return sinks<First, Others...>(arguments, data, std::make_index_sequence<entries>{});
  }

private:
  template <class... Outs, std::size_t... Index>
  static auto sinks(const Argument* arguments, void* const* data, std::index_sequence<Index...> /*each*/) {
    return MemberSinks<MemberSlot<Index, decltype(OutputBinding<Outs>::sink(arguments, data))>...>{
        {OutputBinding<Outs>::sink(arguments + Index, data + Index)}...};
  }
};

} // namespace detail

// Several outputs of one shape. They take, in order, the members of the struct, pair or tuple that the function
// returns.
template <class... Outs>
[[nodiscard]] detail::Outputs<std::remove_cvref_t<Outs>...> outputs(Outs&&... outs) {
  static_assert(sizeof...(Outs) >= 1 && sizeof...(Outs) <= detail::most_outputs, "outputs() takes 1 to 32 outputs");
  static_assert((detail::is_output<std::remove_reference_t<Outs>> && ...),
                "each output is a container that is not const, or a part of one");
  return {{selection_of(outs)...}};
}

} // namespace asterism
