#include "tools/translator/host_object.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

#include <stdexcept>

namespace asterism::translator {
namespace {

using llvm::DWARFDie;
namespace dwarf = llvm::dwarf;

template <class T>
T or_throw(llvm::Expected<T> expected) {
  if (!expected) throw std::runtime_error("cannot read the object file: " + llvm::toString(expected.takeError()));
  return std::move(*expected);
}

std::uint64_t number_in(DWARFDie die, dwarf::Attribute attribute) {
  const std::optional<llvm::DWARFFormValue> value = die.find(attribute);
  return value ? value->getRawUValue() : 0;
}

std::string name_in(DWARFDie die) { return dwarf::toString(die.find(dwarf::DW_AT_name), ""); }

// Without typedefs and qualifiers.
DWARFDie type_in(DWARFDie die) {
  const DWARFDie type = die.getAttributeValueAsReferencedDie(dwarf::DW_AT_type);
  const bool is_alias = type && llvm::is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                                    dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type},
                                                   type.getTag());
  return is_alias ? type_in(type) : type;
}

// DWARFDie::getDeclFile cannot read the form in which GCC writes it.
Location location_in(DWARFDie die) {
  Location location{"", static_cast<unsigned>(number_in(die, dwarf::DW_AT_decl_line)),
                    static_cast<unsigned>(number_in(die, dwarf::DW_AT_decl_column))};
  llvm::DWARFUnit* const unit = die.getDwarfUnit();
  if (const auto* const lines = unit->getContext().getLineTableForUnit(unit); lines != nullptr && location.line > 0)
    lines->getFileNameByIndex(number_in(die, dwarf::DW_AT_decl_file), unit->getCompilationDir(),
                              llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, location.file);
  return location;
}

Type read_type(DWARFDie die);

Type read_record(DWARFDie die) {
  if (die.find(dwarf::DW_AT_declaration) || die.find(dwarf::DW_AT_containing_type)) return {Type::Kind::Unknown};
  const std::string name = name_in(die);
  Type type{name.empty() ? Type::Kind::Closure : Type::Kind::Record, number_in(die, dwarf::DW_AT_byte_size),
            name.substr(0, name.find('<')), location_in(die)};
  const bool is_from_gcc =
      dwarf::toStringRef(die.getDwarfUnit()->getUnitDIE().find(dwarf::DW_AT_producer)).starts_with("GNU");
  for (const DWARFDie child : die.children()) {
    if (child.getTag() != dwarf::DW_TAG_member && child.getTag() != dwarf::DW_TAG_inheritance) continue;
    if (child.find(dwarf::DW_AT_declaration)) continue;
    Member member{name_in(child),
                  8 * number_in(child, dwarf::DW_AT_data_member_location) +
                      number_in(child, dwarf::DW_AT_data_bit_offset),
                  number_in(child, dwarf::DW_AT_bit_size), read_type(type_in(child))};
    if (is_from_gcc && name.empty() && member.name.starts_with("__"))
      member.name = member.name.substr(2, member.name.find('#') - 2);
    type.members.push_back(std::move(member));
  }
  return type;
}

Type read_array(DWARFDie die) {
  Type element = read_type(type_in(die));
  std::uint64_t bytes = element.bytes;
  for (const DWARFDie axis : die.children())
    bytes *= axis.find(dwarf::DW_AT_upper_bound) ? number_in(axis, dwarf::DW_AT_upper_bound) + 1
                                                 : number_in(axis, dwarf::DW_AT_count);
  return array_of(std::move(element), bytes);
}

Type read_type(DWARFDie die) {
  if (!die) return {};
  switch (die.getTag()) {
  case dwarf::DW_TAG_base_type:
    return number_of(number_in(die, dwarf::DW_AT_encoding), number_in(die, dwarf::DW_AT_byte_size));
  case dwarf::DW_TAG_enumeration_type: return read_type(type_in(die));
  case dwarf::DW_TAG_array_type: return read_array(die);
  case dwarf::DW_TAG_class_type:
  case dwarf::DW_TAG_structure_type:
  case dwarf::DW_TAG_union_type: return read_record(die);
  default:
    const DWARFDie target = type_in(die);
    return {target && target.getTag() == dwarf::DW_TAG_subroutine_type ? Type::Kind::FunctionAddress
                                                                       : Type::Kind::Address};
  }
}

void add_pointees(DWARFDie function, std::vector<Type>& types) {
  for (const DWARFDie child : function.children()) {
    if (child.getTag() == dwarf::DW_TAG_formal_parameter) types.push_back(read_type(type_in(type_in(child))));
    if (child.getTag() == dwarf::DW_TAG_GNU_formal_parameter_pack) add_pointees(child, types);
  }
}

Entry read_entry(const std::string& symbol, DWARFDie key) {
  for (const dwarf::Attribute link : {dwarf::DW_AT_abstract_origin, dwarf::DW_AT_specification})
    if (const DWARFDie declaration = key.getAttributeValueAsReferencedDie(link)) key = declaration;
  std::vector<Type> types;
  add_pointees(key, types);
  return entry_of(symbol, std::move(types), name_in(key.getParent()));
}

} // namespace

HostObject read_host_object(const std::string& path) {
  const auto file = or_throw(llvm::object::ObjectFile::createObjectFile(path));
  HostObject object;
  // GCC's debug information has no symbol for a local function, only its place.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> keys;
  for (const llvm::object::SymbolRef& symbol : file.getBinary()->symbols()) {
    const std::uint32_t flags = or_throw(symbol.getFlags());
    if (or_throw(symbol.getType()) != llvm::object::SymbolRef::ST_Function ||
        (flags & llvm::object::SymbolRef::SF_Undefined) != 0)
      continue;
    const std::string name = or_throw(symbol.getName()).str();
    object.functions[name] = {(flags & llvm::object::SymbolRef::SF_Global) == 0};
    if (is_key_symbol(name)) keys[{or_throw(symbol.getSection())->getIndex(), or_throw(symbol.getValue())}] = name;
  }
  if (keys.empty()) return object;

  const std::unique_ptr<llvm::DWARFContext> context = llvm::DWARFContext::create(*file.getBinary());
  for (const std::unique_ptr<llvm::DWARFUnit>& unit : context->compile_units()) {
    for (unsigned index = 0; index < unit->getNumDIEs(); ++index) {
      const DWARFDie die = unit->getDIEAtIndex(index);
      if (!die.isSubprogramDIE()) continue;
      for (const llvm::DWARFAddressRange& range : or_throw(die.getAddressRanges()))
        if (const auto key = keys.extract({range.SectionIndex, range.LowPC}))
          object.entries.push_back(read_entry(key.mapped(), die));
    }
  }
  if (!keys.empty()) throw std::runtime_error("the object file has no debug information on " + keys.begin()->second);
  return object;
}

} // namespace asterism::translator
