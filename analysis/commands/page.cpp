#include "commands/page.hpp"

#include <fmt/format.h>
#include <yaml-cpp/binary.h>

#include "exports/markup.hpp"

namespace lockstep {
namespace {

constexpr const char* style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ddd; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; margin: 1rem 0; }
th, td { text-align: left; padding: 0.2rem 1.2rem 0.2rem 0; border-bottom: 1px solid #eee; }
img { display: block; max-width: 100%; margin: 1rem auto; }
pre { background: #f5f5f5; padding: 1rem; overflow-x: auto; font-size: 13px; }
)";

}  // namespace

Page::Page(const std::string& title)
    : html_(fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                        "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
                        escaped(title), style)) {}

void Page::heading(const std::string& text) {
  html_ += fmt::format("<h2>{}</h2>\n", escaped(text));
}

void Page::paragraph(const std::string& text) {
  html_ += fmt::format("<p>{}</p>\n", escaped(text));
}

void Page::listing(const std::string& text) {
  html_ += fmt::format("<pre>{}</pre>\n", escaped(text));
}

void Page::table(const std::vector<std::vector<std::string>>& rows, bool header) {
  html_ += "<table>\n";
  for (std::size_t row = 0; row < rows.size(); ++row) {
    html_ += "<tr>";
    for (std::size_t column = 0; column < rows[row].size(); ++column)
      html_ += fmt::format("<{0}>{1}</{0}>", (header ? row : column) == 0 ? "th" : "td",
                           escaped(rows[row][column]));
    html_ += "</tr>\n";
  }
  html_ += "</table>\n";
}

void Page::picture(const std::string& png, const std::string& description, double width) {
  const std::string letters =
      YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(png.data()), png.size());
  html_ +=
      fmt::format("<img alt=\"{}\" style=\"width: {:.0f}rem\" src=\"data:image/png;base64,{}\">\n",
                  escaped(description), 60 * width, letters);
}

}  // namespace lockstep
