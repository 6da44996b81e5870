#pragma once

#include <limits>

#include "db/database.h"

namespace decant::copy {

enum class Family {
  Boolean,
  Integer,
  Decimal,
  Float,
  Double,
  Text,
  Binary,
  Bits,
  Date,
  /// Of day, and on MySQL any span of up to 838 hours.
  Time,
  Timestamp,
  /// A timestamp that knows its zone.
  Instant,
  Uuid,
  Json,
  /// MySQL's ENUM and SET.
  Choice,
  Choices,
  /// Travels as the text that its own type reads back.
  Other,
};

/// Which values a column can hold, in terms that all databases share.
struct SqlType {
  static constexpr int kUnlimited = -1;

  Family family = Family::Other;
  db::Product product = db::Product::PostgreSql;
  /// As the database spells it.
  std::string native;
  /// PostgreSQL's name for the domain that the column has over that type.
  std::string domain;
  /// Digits, characters, bytes or bits.
  int64_t size = kUnlimited;
  /// Digits after the point, of a number or of the seconds.
  std::optional<int> scale;
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  /// Shorter values are filled up to `size`.
  bool padded = false;
  /// Text whose size counts bytes.
  bool sized_in_bytes = false;
  /// MySQL's.
  std::string collation;
  std::vector<std::string> choices;

  /// The first word of the native type, without its sizes.
  std::string base() const;
};

/// A source writes the native type of a domain as "amount over numeric(6,2)".
constexpr std::string_view kDomainOver = " over ";

/// The field tells what a native type that is unknown here comes down to.
SqlType sql_type(db::Product product, const std::string& native, const Field& field);

}  // namespace decant::copy
