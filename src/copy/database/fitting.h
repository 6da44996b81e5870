#pragma once

#include "copy/database/sql_type.h"

namespace decant::copy {

/// Brings one source column's values into the form that one target column takes, and finds those
/// that a server would round, cut or change without an error. What a server refuses by itself, such
/// as a character that a MySQL column's character set lacks, may be left to it.
class Fitting {
 public:
  /// With `trusted`, the source's type is enforced, so that its values need no look where the
  /// target's type holds all of them.
  Fitting(Type given, SqlType from, SqlType to, bool trusted);

  /// False if no value of the one type means anything in the other.
  bool is_possible() const;
  /// Of the columns that `apply` returns.
  Type type() const { return type_; }
  const SqlType& target() const { return to_; }
  /// Whether only the server can tell if it reads the texts back unchanged.
  bool needs_round_trip() const;

  /// Stops at the first value that does not fit. Its message goes on from the value: "is too long".
  Column apply(const Column& column, std::optional<Rejection>& misfit) const;

 private:
  Column convert(const Column& column, std::optional<Rejection>& misfit) const;
  std::string_view convert_value(const Column& column, size_t row, Bytes& text,
                                 ColumnBuilder& out) const;
  std::optional<Rejection> check(const Column& column) const;
  std::optional<Rejection> check_text(const Column& column) const;

  Type given_;
  SqlType from_;
  SqlType to_;
  bool trusted_;
  Type type_;
  bool agree_;
};

}  // namespace decant::copy
