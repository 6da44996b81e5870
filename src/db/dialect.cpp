#include <algorithm>
#include <cctype>

#include "base/hex.h"
#include "db/database.h"
#include "db/reserved_words.h"
#include "db/sql_text.h"
#include "db/sql_tokens.h"
#include "values/decimal.h"

namespace decant::db {
namespace {

using Kind = Token::Kind;

bool is_postgres(Product product) {
  return product == Product::PostgreSql || product == Product::Redshift;
}

/// To Hive two quotes end one string and start another, and it replaces ${...} even inside them.
std::string hive_string(std::string_view text) {
  std::string quoted = "'";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte != '\'' && byte != '\\' && byte != '$';
    quoted += is_plain ? std::string(1, static_cast<char>(byte)) : message("\\{:03o}", byte);
  }
  return quoted + "'";
}

std::string string_literal(std::string_view text, Product product) {
  if (product == Product::Hive) return hive_string(text);
  const bool has_nul = text.find('\0') != std::string_view::npos;
  const bool has_backslash = text.find('\\') != std::string_view::npos;
  // What a backslash means to MySQL depends on the session's sql_mode.
  if (product == Product::MySql && (has_nul || has_backslash)) {
    return "_utf8mb4 X'" + hex_of(text) + "'";
  }
  if (has_nul && product == Product::Sqlite) return "CAST(X'" + hex_of(text) + "' AS TEXT)";
  if (has_nul) {
    throw Error("bad_value", "{} holds a zero byte, which SQL text cannot", quoted_value(text));
  }
  std::string quoted = "'" + replace_all(text, "'", "''") + "'";
  if (has_backslash && is_postgres(product)) {
    return (product == Product::PostgreSql ? "E" : "") + replace_all(quoted, "\\", "\\\\");
  }
  // SQL Server drops a backslash and the line end after it.
  if (product == Product::SqlServer) {
    return "N" + replace_all(replace_all(quoted, "\\\n", "\\\\\n\n"), "\\\r\n", "\\\\\r\n\r\n");
  }
  return quoted;
}

std::string binary_literal(std::string_view bytes, Product product) {
  if (product == Product::PostgreSql) return "decode('" + hex_of(bytes) + "', 'hex')";
  if (product == Product::Redshift) return "from_hex('" + hex_of(bytes) + "')";
  if (product == Product::Oracle) return "HEXTORAW('" + hex_of(bytes) + "')";
  if (product == Product::SqlServer) return "0x" + hex_of(bytes);
  if (product == Product::Hive) return "unhex('" + hex_of(bytes) + "')";
  return "X'" + hex_of(bytes) + "'";
}

std::string number_literal(const std::string& digits, Product product) {
  if (!is_finite_decimal(digits)) {
    if (is_postgres(product)) return "'" + digits + "'::float8";
    throw Error("bad_value", "the database has no number {}", digits);
  }
  // After another minus sign, a bare one would start a comment.
  return digits.starts_with('-') ? "(" + digits + ")" : digits;
}

std::string time_literal(Timestamp instant, Product product, const Conventions& conventions) {
  if (product == Product::Sqlite && conventions.kettle) {
    return number_literal(std::to_string(instant.millis()), product);
  }
  Bytes out;
  const Zone zone(conventions.zone);
  if (is_postgres(product)) {
    print_with_offset(instant, zone, out);
  } else {
    print_date_time(wall_time(instant, zone), out);
  }
  const std::string quoted = "'" + std::string(out.view()) + "'";
  if (product == Product::SqlServer) return "CAST(" + quoted + " AS datetime2)";
  const bool is_typed =
      product == Product::Oracle || product == Product::Other || product == Product::Hive;
  return is_typed ? "TIMESTAMP " + quoted : quoted;
}

bool is_closed_name(const Token& token) {
  if (token.kind != Kind::QuotedName) return false;
  const char open = token.text.front();
  return std::ranges::count(token.text, open == '[' ? ']' : open) % 2 == (open == '[' ? 1 : 0);
}

/// Kettle passes on whatever holds a quote. Here that goes only for names with dots between them.
bool is_quoted_by_user(std::string_view name, Product product) {
  bool has_quotes = false;
  bool wants_name = true;
  for (const Token& token : tokens_with_comments(name, product)) {
    const bool is_name = token.kind == Kind::Word || is_closed_name(token);
    if (!token.is(".") && !(wants_name && is_name)) return false;
    has_quotes = has_quotes || token.kind == Kind::QuotedName;
    wants_name = token.is(".");
  }
  return has_quotes;
}

/// A trigger's body holds semicolons, so SQLite ends such a statement only at "; END;".
bool is_unfinished_trigger(const std::vector<Token>& statement) {
  const size_t size = statement.size();
  if (size < 3 || !statement[0].is("create")) return false;
  if (!statement[1].is("trigger") && !statement[2].is("trigger")) return false;
  return !statement[size - 1].is("end") || !statement[size - 2].is(";");
}

}  // namespace

std::string Dialect::quote(std::string_view name) const {
  // No name in Hive holds a dot, so one stands between a database and a table.
  if (address_.product == Product::Hive)
    return "`" + replace_all(replace_all(name, "`", "``"), ".", "`.`") + "`";
  const std::string mark = address_.product == Product::MySql ? "`" : "\"";
  return mark + replace_all(name, mark, mark + mark) + mark;
}

std::string Dialect::name(std::string_view written) const {
  const KettleTraits& traits = address_.kettle;
  const Product product = address_.product;
  std::string name(written);
  if (traits.lower_case_names) {
    name = to_lower(name);
  } else if (traits.upper_case_names) {
    name = to_upper(name);
  }
  if (name.empty()) return name;

  if (is_quoted_by_user(name, product)) return name;
  // Its reserved words differ from version to version, and quotes change nothing else.
  if (product == Product::Hive) return quote(name);
  if (is_reserved(name, product)) {
    if (traits.keep_case_of_reserved_words) return quote(name);
    return quote(is_postgres(product) ? to_lower(name) : to_upper(name));
  }
  const auto is_plain = [&](unsigned char byte) {
    const bool takes_hash = product == Product::Oracle || product == Product::SqlServer;
    return std::isalnum(byte) != 0 || byte >= 0x80 || byte == '_' || byte == '$' ||
           (byte == '#' && takes_hash);
  };
  const bool plain = std::ranges::all_of(name, is_plain) && (name[0] < '0' || name[0] > '9');
  return plain && !traits.quote_all_names ? name : quote(name);
}

TableName Dialect::table(std::string_view schema, std::string_view table) const {
  if (schema.empty()) schema = address_.kettle.preferred_schema;
  if (schema.empty()) return {name(table)};
  return {name(schema) + (address_.kettle.two_dots_after_schema ? ".." : ".") + name(table)};
}

std::vector<std::string> Dialect::parts(const TableName& table) const {
  std::vector<std::string> parts(1);
  for (const Token& token : tokens(table.sql, address_.product)) {
    if (token.is(".")) {
      parts.emplace_back();
    } else if (token.kind == Kind::Word && is_postgres(address_.product)) {
      parts.back() += to_lower(token.text);
    } else if (token.kind == Kind::Word && address_.product == Product::Oracle) {
      parts.back() += to_upper(token.text);
    } else {
      parts.back() += token.unquoted();
    }
  }
  return parts;
}

std::string Dialect::literal(const Value& value, const Conventions& conventions) const {
  const Product product = address_.product;
  if (value.is_null()) return "NULL";
  switch (value.type()) {
    case Type::String:
      if (value.text().empty() && conventions.empty_is_null) return "NULL";
      return string_literal(value.text(), product);
    case Type::Integer:
      return number_literal(std::to_string(value.integer()), product);
    case Type::Number: {
      Bytes digits;
      print_number(value.number(), digits);
      return number_literal(std::string(digits.view()), product);
    }
    case Type::BigNumber:
      return number_literal(value.text(), product);
    case Type::Date:
      return time_literal(Timestamp::from_millis(value.integer()), product, conventions);
    case Type::Timestamp:
      return time_literal(value.timestamp(), product, conventions);
    case Type::Boolean:
      if (conventions.kettle && !address_.kettle.booleans) return value.boolean() ? "'Y'" : "'N'";
      if (is_postgres(product) || product == Product::Hive)
        return value.boolean() ? "TRUE" : "FALSE";
      return value.boolean() ? "1" : "0";
    case Type::Binary:
      break;
  }
  return binary_literal(value.text(), product);
}

std::vector<std::string> Dialect::split_script(std::string_view script) const {
  const bool mysql = address_.product == Product::MySql;
  std::vector<std::string> statements;
  std::vector<Token> current;  // without comments
  std::string text;
  size_t copied = 0;
  const auto end_statement = [&](size_t end) {
    text += script.substr(copied, end - copied);
    if (!current.empty()) statements.emplace_back(trim(text));
    text.clear();
    current.clear();
    copied = end + 1;
  };
  for (const Token& token : tokens_with_comments(script, address_.product)) {
    const size_t offset = token.offset_in(script);
    if (token.is(";") && !(address_.product == Product::Sqlite && is_unfinished_trigger(current))) {
      end_statement(offset);
    } else if (token.kind != Kind::Comment || (mysql && token.text.starts_with("/*!"))) {
      current.push_back(token);
    } else if (mysql && token.text.starts_with("--")) {
      // MySQL itself knows this as a comment only with a space after the dashes.
      text += script.substr(copied, offset - copied);
      copied = offset + token.text.size();
    }
  }
  end_statement(script.size());
  return statements;
}

std::vector<size_t> Dialect::parameter_marks(std::string_view sql) const {
  std::vector<size_t> marks;
  for (const Token& token : tokens(sql, address_.product)) {
    if (token.is("?")) marks.push_back(token.offset_in(sql));
  }
  return marks;
}

std::vector<std::string> Dialect::words(std::string_view sql) const {
  std::vector<std::string> words;
  for (const Token& token : tokens(sql, address_.product)) {
    if (token.kind == Kind::Word || token.kind == Kind::QuotedName) {
      words.push_back(to_lower(token.unquoted()));
    }
  }
  return words;
}

}  // namespace decant::db
