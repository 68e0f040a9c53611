#include "tools/models/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <ostream>

namespace asterism::tools {
namespace {

// Both axes run from a tenth of a microsecond to 10 seconds.
constexpr std::array decades{"", "1 µs", "", "", "1 ms", "", "", "1 s", ""};
constexpr double first_decade = -7;
constexpr double decade = 45;
constexpr double side = decade * (decades.size() - 1);
constexpr double margin = 70;
constexpr double panel_width = side + margin + 20;

// One byte that is not UTF-8 would spoil the whole file.
std::string valid_for_xml(std::string text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  for (const char8_t* at = bytes.data(); at != bytes.data() + bytes.size();) {
    std::mbstate_t state{};
    char32_t letter = 0;
    char32_t* written = nullptr;
    const char8_t* next = at;
    utf8.in(state, at, bytes.data() + bytes.size(), next, &letter, &letter + 1, written);
    const bool is_letter = next != at && letter != 0xFFFE && letter != 0xFFFF && (letter < 0xD800 || letter > 0xDFFF);
    next = std::max(next, at + 1);
    if (!is_letter) std::fill_n(text.begin() + (at - bytes.data()), next - at, '?');
    at = next;
  }
  return text;
}

std::string escaped(const std::string& text) {
  std::string made;
  for (const char c : valid_for_xml(text))
    made += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c >= 0 && c < ' ' ? ' ' : c);
  return made;
}

double place_of(double seconds) { return std::clamp((std::log10(seconds) - first_decade) * decade, 0.0, side); }

void write_text(std::ostream& svg, double x, double y, const std::string& text, const char* attributes = "") {
  svg << "<text x='" << x << "' y='" << y << "' " << attributes << '>' << escaped(text) << "</text>\n";
}

void write_point(std::ostream& svg, const detail::Check& check, const char* looks, const std::string& name) {
  svg << "<circle cx='" << place_of(check.measured) << "' cy='" << side - place_of(check.predicted) << "' " << looks
      << "><title>" << escaped(name) << "</title></circle>\n";
}

void write_panel(std::ostream& svg, const Panel& panel) {
  for (std::size_t index = 0; index < decades.size(); ++index) {
    const double at = decade * static_cast<double>(index);
    svg << "<path d='M" << at << " 0V" << side << "M0 " << at << 'H' << side << "' stroke='#ddd'/>\n";
    write_text(svg, at, side + 18, decades[index]);
    write_text(svg, -22, side - at + 4, decades[index]);
  }
  svg << "<path d='M0 " << side << 'L' << side << " 0' stroke='#555'/>\n";
  write_text(svg, side / 2, -14, panel.title, "font-weight='bold'");
  write_text(svg, side / 2, side + 40, "measured");
  write_text(svg, -side / 2, -50, "predicted", "transform='rotate(-90)'");
  write_text(svg, 12, 20, "training runs", "fill='#1f6fb2' text-anchor='start'");
  write_text(svg, 12, 38, "your functions", "fill='#d1495b' text-anchor='start'");
  for (const detail::Check& check : panel.training)
    write_point(svg, check, "r='2.5' fill='#1f6fb2' opacity='0.5'", "training");
  for (const auto& [name, check] : panel.functions) write_point(svg, check, "r='4' fill='#d1495b'", name);
}

} // namespace

void plot(std::ostream& svg, const std::vector<Panel>& panels) {
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << panel_width * static_cast<double>(panels.size())
      << "' height='" << side + 100 << "' font-family='sans-serif' font-size='13' text-anchor='middle'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n";
  for (std::size_t index = 0; index < panels.size(); ++index) {
    svg << "<g transform='translate(" << margin + panel_width * static_cast<double>(index) << " 40)'>\n";
    write_panel(svg, panels[index]);
    svg << "</g>\n";
  }
  svg << "</svg>\n";
}

} // namespace asterism::tools
