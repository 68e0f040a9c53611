# Turns the C++ blocks of Markdown pages into source files. A block with main() is a program, and a text block after it is
# what that prints. Any other is a fragment: its definitions go into a namespace, and its statements into a function that
# has the names which fragments.hpp gives to that block of that page.
BEGIN { print "#include \"fragments.hpp\"" > "fragments.cpp" }
FNR == 1 { page = FILENAME; sub(/.*\//, "", page); sub(/\.md$/, "", page); gsub(/-/, "_", page); block = 0; program = "" }

/^```cpp$/ { inside = "cpp"; ++block; all = place(FNR + 1); definitions = statements = program = ""; next }
/^```text$/ && program != "" { inside = "text"; next }
/^```$/ { if (inside == "cpp") finish(); else if (inside == "text") program = ""; inside = ""; next }
inside == "text" { print > (program ".expected") }
inside == "cpp" {
  all = all $0 "\n"
  defining = defining || /^(ASTERISM_|namespace [a-z]+ \{)/
  if (defining) definitions = definitions place(FNR) $0 "\n"
  else statements = statements place(FNR) $0 "\n"
  if (/^[A-Z}].*\);$/) defining = 0
}

# No directive may stand within a macro's arguments.
function place(line) { return defining && !/^ASTERISM_/ ? "" : "#line " line " \"" FILENAME "\"\n" }

function finish() {
  if (all ~ /int main\(/) {
    program = "program_" page "_" block ".cpp"
    printf "%s", all > program
    return
  }
  printf "namespace %s_%d {\n%s", page, block, definitions > "fragments.cpp"
  printf "struct Fragment : Given {\nvoid run(const auto&... args) {\n%s}\nvoid use() { run(); }\n};\n}\n", statements > "fragments.cpp"
}
