// Reads the host compiler's object file.
#pragma once

#include "tools/translator/entry.hpp"

#include <map>

namespace asterism::translator {

struct HostObject {
  std::vector<Entry> entries;
  struct Symbol {
    bool is_local;
  };
  std::map<std::string, Symbol> functions; // that it defines
};

HostObject read_host_object(const std::string& path);

} // namespace asterism::translator
