#include "server/page.h"

// The assembler finds the files in build/designer. This source is kept small, since it is compiled
// whenever they change.
#define DECANT_EMBED(symbol, file)                         \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" file \
      "\"\n.byte 0\n"                                      \
      ".popsection");                                      \
  extern "C" __attribute__((visibility("hidden"))) const char symbol[]  // NOLINT(*-parentheses)

DECANT_EMBED(decant_page_html, "index.html");
DECANT_EMBED(decant_page_script, "designer.js");
DECANT_EMBED(decant_page_style, "designer.css");

namespace decant::server {

std::optional<Response> page_file(const std::string& path) {
  if (path == "/") return Response{200, "text/html; charset=utf-8", decant_page_html};
  if (path == "/designer.js") return Response{200, "text/javascript", decant_page_script};
  if (path == "/designer.css") return Response{200, "text/css", decant_page_style};
  return std::nullopt;
}

}  // namespace decant::server
