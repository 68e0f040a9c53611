// What joins a plain C++ function to the form that asterism-translate has made of it. See docs/architecture.md.
#pragma once

#include <asterism/codelets/common/accessors.hpp>
#include <asterism/codelets/common/atomics.hpp>
#include <asterism/codelets/common/region.hpp>
#include <asterism/detail/translation_library.hpp>

#include <new>
#include <typeinfo>

namespace asterism::detail {

// A row of the table that the translator adds to an object file. Either `text` or `why_not` is empty.
struct Translation {
  const void* key;    // the address of Translatable::key
  const void* callee; // if the function is a pointer, the value that this row is for
  const char* name;
  const char* text;    // in OpenCL C
  const char* outline; // of its operations, or empty if its cost cannot be told
  const char* why_not;
};

// For each kind of parameter: the type whose bytes the host and a device share, and how a function gets the parameter.
template <class P>
struct Receiver {
  using Data = P;
#ifdef ASTERISM_DETAIL_TRANSLATING
  static const P& receive(int /*parameter*/, const P& given) { return given; }
#endif
};

#ifdef ASTERISM_DETAIL_TRANSLATING
// The translator prints these as uses of the OpenCL twin of the parameter with that number.
extern "C" {
[[gnu::const]] void* asterism_local(int parameter) noexcept;
[[gnu::const]] const void* asterism_address(int parameter, const char* member) noexcept;
[[gnu::const]] std::size_t asterism_number(int parameter, const char* member) noexcept;
[[gnu::const]] std::size_t asterism_number_at(int parameter, const char* member, std::size_t index) noexcept;
void asterism_emit(int parameter, [[clang::noescape]] const void* key, [[clang::noescape]] const void* value) noexcept;
void asterism_emit_text(int parameter, const char* key, [[clang::noescape]] const void* value,
                        std::size_t size) noexcept;
}

template <class Number, std::size_t Count>
void receive_numbers(Number (&numbers)[Count], int parameter, const char* member) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    ((numbers[Index] = static_cast<Number>(asterism_number_at(parameter, member, Index))), ...);
  }(std::make_index_sequence<Count>{});
}
#endif

template <class Accessor, class T>
struct AccessorReceiver {
  using Data = T;

#ifdef ASTERISM_DETAIL_TRANSLATING
  static const Accessor receive(int parameter, const Accessor& /*twin*/) {
    Accessor made{};
    made.data = static_cast<const T*>(asterism_address(parameter, "data"));
    made.size = asterism_number(parameter, "size");
    if constexpr (requires { made.columns; })
      made.columns = static_cast<const std::uint32_t*>(asterism_address(parameter, "columns"));
    if constexpr (requires { made.rows; }) made.rows = asterism_number(parameter, "rows");
    if constexpr (requires { made.cols; }) made.cols = asterism_number(parameter, "cols");
    if constexpr (requires { made.extent; }) receive_numbers(made.extent, parameter, "extent");
    if constexpr (requires { made.step[0]; }) receive_numbers(made.step, parameter, "step");
    else if constexpr (requires { made.step; }) made.step = asterism_number(parameter, "step");
    return made;
  }
#endif
};

template <class P, template <class> class... Templates>
inline constexpr bool is_one_of = false;
template <template <class> class Template, class T, template <class> class... Templates>
inline constexpr bool is_one_of<Template<T>, Templates...> = (std::is_same_v<Template<T>, Templates<T>> || ...);

template <class P>
  requires is_one_of<P, Vec, Row, Col, SparseRow, Mat, Ten3, Ten4>
struct Receiver<P> : AccessorReceiver<P, std::remove_cvref_t<decltype(*P::data)>> {};

template <class T, int Rank>
struct Receiver<Pool<T, Rank>> : AccessorReceiver<Pool<T, Rank>, T> {};

template <class T, int Rank>
struct Receiver<Region<T, Rank>> {
  using Data = T;

#ifdef ASTERISM_DETAIL_TRANSLATING
  static const Region<T, Rank> receive(int parameter, const Region<T, Rank>& /*twin*/) {
    const unsigned char zeros[sizeof(Region<T, Rank>)] = {};
    auto made = __builtin_bit_cast(Region<T, Rank>, zeros);
    receive_numbers(made.radius, parameter, "radius");
    made.internal.lanes = parameter;
    return made;
  }
#endif
};

// Only the library's own functions take one, and those are never translated.
template <class T>
struct Receiver<Shared<T>> {
  using Data = T;
};

// Only the library's own functions pass pointers, to their local variables.
template <class T>
struct Receiver<T*> {
  using Data = T;

#ifdef ASTERISM_DETAIL_TRANSLATING
  static T* receive(int parameter, T* const& /*twin*/) { return static_cast<T*>(asterism_local(parameter)); }
#endif
};

template <class Key, class Value>
struct Receiver<Emitter<Key, Value>> {
  struct Data {
    typename Receiver<Key>::Data key;
    Value value;
  };
  // Only a type that is used gets its members into the debug information.
  static_assert(sizeof(Data) > 0);

#ifdef ASTERISM_DETAIL_TRANSLATING
  static Emitter<Key, Value> receive(int /*parameter*/, const Emitter<Key, Value>& /*twin*/) {
    static constexpr auto put = [](const Key& key, const Value& value) {
      if constexpr (std::is_same_v<Key, Vec<char>>) asterism_emit_text(0, key.data, &value, key.size);
      else asterism_emit(0, &key, &value);
    };
    return put;
  }
#endif
};

// The translator takes it for an emitter, whose key is dropped.
template <class T>
struct Receiver<Appender<T>> {
  using Data = T;
#ifdef ASTERISM_DETAIL_TRANSLATING
  static Appender<T> receive(int /*parameter*/, const Appender<T>& /*twin*/) {
    static constexpr auto put = [](const T& item) { asterism_emit(0, &item, &item); };
    return put;
  }
#endif
};

// A function F that is called with those parameters. Each compiler keeps all instances, so that both have the same.
template <class F, class Result, class... Parameters>
struct Translatable {
  // The translator reads the types from its signature. The result keeps a linker from merging it with another.
  [[gnu::used, gnu::noinline]] static const std::type_info&
  key(const F* /*function*/, const Result* /*result*/, const typename Receiver<Parameters>::Data*... /*data*/) {
    return typeid(Translatable);
  }

#ifdef ASTERISM_DETAIL_TRANSLATING
  [[gnu::used]] static void run_on_device(void* result, const F& function, const Parameters&... given) {
    const auto call = [&](auto&&... received) {
      if constexpr (std::is_void_v<Result>) static_cast<void>(function(received...));
      else ::new (result) Result(static_cast<Result>(function(received...)));
    };
    [&]<int... Number>(std::integer_sequence<int, Number...>) {
      call(Receiver<Parameters>::receive(Number, given)...);
    }(std::make_integer_sequence<int, sizeof...(Parameters)>{});
  }
#endif
};

} // namespace asterism::detail
