# Writes OUTPUT, which defines kernel_template() over FILES, a list of paths below FOLDER.
set(text "#include \"src/portable/templates.hpp\"\n\n#include <stdexcept>\n\n")
string(APPEND text "std::string_view asterism::detail::portable::kernel_template(std::string_view path) {\n")
foreach(path IN LISTS FILES)
  file(READ "${FOLDER}/${path}" content)
  string(APPEND text "  if (path == \"${path}\") return R\"template(${content})template\";\n")
endforeach()
string(APPEND text "  throw std::logic_error(\"no such kernel template\");\n}\n")
file(WRITE "${OUTPUT}" "${text}")
