#include <asterism/detail/definition.hpp>

namespace asterism::detail {

Linked::Linked(const Definition*& last, const char* in_file, int at_line, GlobalOverloads overloads, Kind of_kind,
               const std::type_info* its_tag, const char* its_name, const char* its_text, const char* its_signature,
               const char* its_placeholders, TypeInfo (*its_type)(), const void* its_value, std::size_t bytes,
               bool has_signed_char) noexcept
    : Definition{of_kind,          its_tag,
                 its_name,         its_text,
                 its_signature,    its_type != nullptr ? its_type() : TypeInfo{},
                 its_value,        bytes,
                 its_placeholders, last,
                 in_file,          at_line,
                 has_signed_char,  overloads} {
  last = this;
}

} // namespace asterism::detail
