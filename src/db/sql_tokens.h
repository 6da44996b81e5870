#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "db/address.h"

namespace decant::db {

struct Token {
  enum class Kind { Word, QuotedName, String, Comment, Symbol };

  Kind kind;
  /// A part of the SQL, quotes included.
  std::string_view text;

  /// Whether it is this keyword, in any letter case, or this symbol.
  bool is(std::string_view word) const { return equals_ignoring_case(text, word); }
  /// A name or a string without its quotes, and with doubled quotes made single.
  std::string unquoted() const;
  size_t offset_in(std::string_view sql) const { return text.data() - sql.data(); }
};

/// Cuts SQL by one server's rules for quotes and comments. What is left open runs to the end.
std::vector<Token> tokens_with_comments(std::string_view sql, Product product);
std::vector<Token> tokens(std::string_view sql, Product product);

}  // namespace decant::db
