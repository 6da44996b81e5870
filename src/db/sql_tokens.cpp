#include "db/sql_tokens.h"

#include <algorithm>

#include "values/digits.h"

namespace decant::db {
namespace {

using Kind = Token::Kind;

bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

bool is_letter(char byte) {
  const char lower = static_cast<char>(byte | 0x20);
  return (lower >= 'a' && lower <= 'z') || byte == '_' || (byte & 0x80) != 0;
}

class Scanner {
 public:
  Scanner(std::string_view sql, Product product) : sql_(sql), product_(product) {}

  std::vector<Token> scan() {
    std::vector<Token> found;
    while (at_ < sql_.size()) {
      if (is_blank(sql_[at_])) {
        ++at_;
        continue;
      }
      const size_t start = at_;
      const Kind kind = skip_token();
      at_ = std::min(at_, sql_.size());
      found.push_back({kind, sql_.substr(start, at_ - start)});
    }
    return found;
  }

 private:
  bool is_postgres() const {
    return product_ == Product::PostgreSql || product_ == Product::Redshift;
  }
  char ahead(size_t count) const { return at_ + count < sql_.size() ? sql_[at_ + count] : '\0'; }
  bool sees(std::string_view text) const { return sql_.substr(at_).starts_with(text); }

  void skip_past(std::string_view end, size_t from) {
    const size_t found = sql_.find(end, from);
    at_ = found == std::string_view::npos ? sql_.size() : found + end.size();
  }

  void skip_quoted(char close, bool backslashes) {
    for (++at_; at_ < sql_.size(); ++at_) {
      if (backslashes && sql_[at_] == '\\') {
        ++at_;
      } else if (sql_[at_] == close) {
        ++at_;
        if (ahead(0) != close) return;
      }
    }
  }

  void skip_block_comment() {
    if (!is_postgres() && product_ != Product::SqlServer) return skip_past("*/", at_ + 2);
    for (int depth = 0; at_ < sql_.size();) {
      const int change = sees("/*") ? 1 : sees("*/") ? -1 : 0;
      at_ += change == 0 ? 1 : 2;
      depth += change;
      if (depth == 0) return;
    }
  }

  bool sees_line_comment() const {
    if (product_ != Product::MySql) return sees("--");
    if (!sees("--")) return sees("#");
    // To MySQL `1--2` is arithmetic, but Kettle drops a line such as `--note` from a script.
    const size_t before = at_ == 0 ? std::string_view::npos : sql_.find_last_not_of(" \t", at_ - 1);
    return ahead(2) == '\0' || is_blank(ahead(2)) || before == std::string_view::npos ||
           sql_[before] == '\n' || sql_[before] == ';';
  }

  bool skip_prefixed_string() {
    const char prefix = static_cast<char>(ahead(0) | 0x20);
    if (is_postgres() && prefix == 'e' && ahead(1) == '\'') {
      ++at_;
      skip_quoted('\'', true);
      return true;
    }
    if (product_ == Product::Oracle && prefix == 'q' && ahead(1) == '\'') {
      const size_t bracket = std::string_view("([{<").find(ahead(2));
      const char close = bracket == std::string_view::npos ? ahead(2) : ")]}>"[bracket];
      skip_past(std::string{close, '\''}, at_ + 3);
      return true;
    }
    if (!is_postgres() || ahead(0) != '$' || is_digit(ahead(1))) return false;
    size_t length = 1;
    while (is_letter(ahead(length)) || is_digit(ahead(length))) ++length;
    if (ahead(length) != '$') return false;
    skip_past(sql_.substr(at_, length + 1), at_ + length + 1);
    return true;
  }

  Kind skip_token() {
    const char first = ahead(0);
    const bool mysql = product_ == Product::MySql;
    const bool sqlite = product_ == Product::Sqlite;
    const bool hive = product_ == Product::Hive;
    if (sees_line_comment()) {
      at_ = sql_.find('\n', at_);
      return Kind::Comment;
    }
    if (sees("/*")) {
      skip_block_comment();
      return Kind::Comment;
    }
    if (first == '\'' || (first == '"' && (mysql || hive))) {
      skip_quoted(first, mysql || hive || product_ == Product::Redshift);
      return Kind::String;
    }
    if (first == '"' || (first == '`' && (mysql || sqlite || hive)) ||
        (first == '[' && (sqlite || product_ == Product::SqlServer))) {
      skip_quoted(first == '[' ? ']' : first, false);
      return Kind::QuotedName;
    }
    if (skip_prefixed_string()) return Kind::String;
    if (!is_letter(first) && !is_digit(first)) {
      // To PostgreSQL's JDBC driver, two question marks are an operator's one.
      at_ += is_postgres() && sees("??") ? 2 : 1;
      return Kind::Symbol;
    }
    while (is_letter(ahead(0)) || is_digit(ahead(0)) || ahead(0) == '$') ++at_;
    return Kind::Word;
  }

  std::string_view sql_;
  Product product_;
  size_t at_ = 0;
};

}  // namespace

std::string Token::unquoted() const {
  if ((kind != Kind::QuotedName && kind != Kind::String) || text.size() < 2) {
    return std::string(text);
  }
  const std::string close(1, text.back());
  return replace_all(text.substr(1, text.size() - 2), close + close, close);
}

std::vector<Token> tokens_with_comments(std::string_view sql, Product product) {
  return Scanner(sql, product).scan();
}

std::vector<Token> tokens(std::string_view sql, Product product) {
  std::vector<Token> found = tokens_with_comments(sql, product);
  std::erase_if(found, [](const Token& token) { return token.kind == Kind::Comment; });
  return found;
}

}  // namespace decant::db
