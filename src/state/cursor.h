#pragma once

#include <optional>

#include "db/database.h"
#include "values/calendar.h"

namespace decant::state {

/// A cursor's value. An integer is kept in `seconds`.
using Mark = Timestamp;

/// The column by which new rows are found: an integer or a time.
class Cursor {
 public:
  /// Throws for a column of another type.
  Cursor(const Schema& fields, std::string_view column, const db::Address& source,
         const Conventions& conventions);

  const Field& field() const { return field_; }
  bool is_time() const { return is_time_; }

  /// Nothing for a NULL.
  std::vector<std::optional<Mark>> marks(const Batch& batch) const;
  std::string text(Mark mark) const;
  Mark parse(std::string_view text) const;

  /// The column's name in SQL.
  std::string sql() const;
  /// Conditions that hold for at least the rows from, or up to, a mark. The caller looks again.
  std::string at_least(Mark mark) const;
  std::string at_most(Mark mark) const;

 private:
  std::string literal(Mark mark) const;
  std::string day_literal(Mark mark, int days_later) const;

  size_t index_;
  Field field_;
  bool is_time_;
  bool times_are_text_;
  db::Dialect dialect_;
  Conventions conventions_;
  Zone zone_;
};

}  // namespace decant::state
