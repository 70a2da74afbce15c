#include <initializer_list>

#include <hindsight/app/report/page.h>

namespace hindsight::app {
namespace {

struct File {
  std::string_view name;
  std::string_view text;
};

const std::initializer_list<File> kFiles = {
#include "page_files.inc"
};

void replace(std::string& page, const std::string& mark, const std::string& text) {
  if (const std::size_t at = page.find(mark); at != std::string::npos) {
    page.replace(at, mark.size(), text);
  }
}

// JSON has "<" only inside strings. Without any, no text can end the element that holds the data.
std::string without_tags(std::string_view json) {
  std::string safe;
  for (const char character : json) {
    if (character == '<') {
      safe += "\\u003c";
    } else {
      safe += character;
    }
  }
  return safe;
}

}  // namespace

std::string whole_page(std::string_view name, std::string_view json) {
  std::string page;
  for (const File& file : kFiles) {
    if (file.name == name) page = file.text;
  }
  for (const File& file : kFiles) {
    const std::string link(file.name);
    const std::string text(file.text);
    replace(page, R"(<link rel="stylesheet" href=")" + link + R"(">)",
            "<style>\n" + text + "</style>");
    replace(page, R"(<script src=")" + link + R"(">)", "<script>\n" + text);
  }
  // Last, so that users' text is never searched for marks.
  replace(page, "{{data}}", without_tags(json));
  return page;
}

}  // namespace hindsight::app
