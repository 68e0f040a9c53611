// usage: test-generator SEED FILE. Writes random portable functions that have no undefined behaviour, and whose results
// do not depend on how a device rounds or contracts. They mix types, since C and C++ differ most in what a mixture
// means.
#include <fstream>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

// NOLINTBEGIN(misc-no-recursion): expressions nest

namespace {

using Text = std::string;

constexpr int function_count = 48;

class Generator {
public:
  explicit Generator(unsigned seed) : engine_(seed) {}

  Text function(int number) {
    number_ = number;
    integers_ = {"n"};
    reals_ = {"x"};
    // OpenCL has its own meaning for each of these.
    std::vector<Text> names{"half", "local", "kernel", "uint2", "select", "clamp", "global", "step"};
    Text body;
    for (int count = 0; count < 4; ++count) {
      const auto name = names.begin() + static_cast<std::ptrdiff_t>(below(names.size()));
      body += declaration(*name);
      body += statement();
      names.erase(name);
    }
    body += "  return Outcome{(uint64_t)" + integer(3);
    body += ", (double)" + real(3) + "};\n";
    return "ASTERISM_FUNCTION(Outcome, generated_" + std::to_string(number) + ", (int64_t n, float x), {\n" + body +
           "});\n";
  }

private:
  std::size_t below(std::size_t bound) { return engine_() % bound; }
  Text one_of(const std::vector<Text>& choices) { return choices[below(choices.size())]; }

  // A $ and a capital stand for an Integer, a Real, a Generated function, or a Type: any, Narrow, Wide or Floating.
  Text expand(const Text& pattern, int depth) {
    Text text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const char part = pattern[at] == '$' ? pattern[++at] : '\0';
      if (part == 'I') text += integer(depth - 1);
      else if (part == 'R') text += real(depth - 1);
      else if (part == 'N') text += one_of({"char", "signed char", "unsigned char", "int8_t", "short", "bool"});
      else if (part == 'W') text += one_of({"uint64_t", "size_t", "unsigned long", "unsigned long long"});
      else if (part == 'T') text += expand(one_of({"$N", "$W", "int", "unsigned", "long", "long long", "uint16_t"}), 0);
      else if (part == 'F') text += one_of({"float", "double"});
      else if (part == 'G')
        text += "generated_" + std::to_string(below(static_cast<std::size_t>(std::min(number_, 4))));
      else text += pattern[at];
    }
    return text;
  }

  Text integer(int depth) {
    if (depth <= 0)
      return below(3) > 0 ? one_of(integers_)
                          : one_of({"7", "(-3)", "200u", "0x80000000", "3000000000", "5LL", "017", "0b101", "1'000ul",
                                    "'a'", "'\\xC8'", "true", "INT_MIN", "UINT_MAX", "LONG_MAX", "sizeof(long long)"});
    if (number_ > 4 && below(40) == 0) return expand("$G($I, x).integer", depth);
    return expand(one_of({"(($T)$I)",
                          "static_cast<$T>($I)",
                          "(($N)$I + ($N)$I)",
                          "(($N)$I * ($N)$I)",
                          "(-($N)$I)",
                          "(($W)$I * $I)",
                          "(($W)$I - $I)",
                          "((unsigned)$I + (int)$I)",
                          "($I & $I)",
                          "($I | $I)",
                          "($I ^ $I)",
                          "(~$I)",
                          "(!$I)",
                          "($I / (($I & 63) + 1))",
                          "($I % (($I & 63) + 1))",
                          "($I >> ($I & 15))",
                          "((uint8_t)$I << ($I & 15))",
                          "(($W)$I << ($I & 63))",
                          "($I < $I)",
                          "($I == $I)",
                          "($R >= $I)",
                          "($I && $R)",
                          "($I ? $I : $I)",
                          "min($I, $I)",
                          "max($I, $I)",
                          "abs(($N)$I)",
                          "labs((int)$I)",
                          "((int)fmod($R, 100))",
                          "lround(fmod($R, 100))",
                          "((bool)$R)",
                          "signbit($R + 0.125f)",
                          "sizeof(min(n, x))",
                          "sizeof(abs(($N)n))",
                          "sizeof(($N)n + ($T)n)",
                          "sizeof(sqrt(($T)n))",
                          "__builtin_popcountll($I)",
                          "__builtin_clz((unsigned)$I | 1)"}),
                  depth);
  }

  // Products are by powers of two, so that a fused multiply-add gives the same.
  Text real(int depth) {
    if (depth <= 0)
      return below(3) > 0 ? one_of(reals_)
                          : one_of({"0.1f", "0.1", "2.5", "1e9", "16777216.f", "0x1p-3", "FLT_EPSILON"});
    return expand(one_of({"(($F)$R)",
                          "(($F)$I)",
                          "($R + $R)",
                          "($R - $I)",
                          "($R * 0.5f)",
                          "($R * 4)",
                          "($R * 2.0)",
                          "(-$R)",
                          "($I ? $R : $I)",
                          "abs($R)",
                          "fabs($I)",
                          "min($R, $I)",
                          "max($R, $R)",
                          "fmin($I, $I)",
                          "fmax($R, $I)",
                          "fdim($R, $R)",
                          "floor($R)",
                          "ceil($I)",
                          "round($R)",
                          "rint($R)",
                          "trunc($R)",
                          "floorf($R)",
                          "fmod($R, 3)",
                          "remainder($R, 2.5f)",
                          "copysign($I, $R + 0.125f)",
                          "ldexp($R, 2)",
                          "fma($R, 2, $R)",
                          "std::max(($F)1 * (double)$R, 0.5)"}),
                  depth);
  }

  Text declaration(const Text& name) {
    const bool is_real = below(3) == 0;
    const Text text = expand(is_real ? "  $F " + name + " = $R;\n" : "  $T " + name + " = $I;\n", 3);
    (is_real ? reals_ : integers_).push_back(name);
    return text;
  }

  Text statement() {
    const Text whole = one_of(integers_);
    const Text fraction = one_of(reals_);
    return expand(
        one_of({"  " + whole + " ^= $I;\n", "  " + whole + " += ($W)$I;\n", "  " + fraction + " -= $R;\n",
                "  if ($R < $R) " + whole + " = $I; else " + fraction + " = $I;\n",
                "  for (int turn = 0; turn < (int)($I & 3); ++turn) " + whole + " /= turn + 1;\n",
                "  switch ($I & 2) { case 0: " + whole + " |= $I; break; default: " + fraction + " += $I; }\n"}),
        2);
  }

  std::mt19937 engine_;
  int number_ = 0;
  std::vector<Text> integers_, reals_;
};

} // namespace

// NOLINTEND(misc-no-recursion)

int main(int /*count*/, char** words) { // NOLINT(bugprone-exception-escape)
  Generator generator(static_cast<unsigned>(std::stoul(words[1])));
  std::ofstream file(words[2]);
  file << "#pragma GCC system_header\n#include <asterism/portable.hpp>\n#include <cfloat>\n#include <climits>\n"
          "ASTERISM_STRUCT(Outcome, { uint64_t integer; double real; });\n";
  for (int number = 0; number < function_count; ++number) file << generator.function(number);
  file << "ASTERISM_FUNCTION(Outcome, generated, (size_t number, int64_t n, float x), {\n";
  for (int number = 0; number < function_count; ++number)
    file << "  if (number == " << number << ") return generated_" << number << "(n, x);\n";
  file << "  return Outcome{0, 0};\n});\nconstexpr size_t generated_count = " << function_count << ";\n";
  return file.flush() ? 0 : 1;
}
