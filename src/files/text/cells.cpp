#include "files/text/cells.h"

namespace decant::files {

Error unclosed_quote(int64_t line) {
  return Error("unclosed_quote", "a quote opens in this row and never closes")
      .at({.line = line})
      .help("close it, or set \"quote\" to nothing if the file has no quoted values");
}

Error record_too_long(int64_t line) {
  return Error("too_large", "a row of more than {} MB starts here", kLongestRecord >> 20)
      .at({.line = line})
      .help("look for a quote that never closes, and check that this is a text file");
}

}  // namespace decant::files
