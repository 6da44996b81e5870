#include "state/cursor.h"

#include "db/settings.h"
#include "values/iso_8601.h"

namespace decant::state {
namespace {

/// Where clocks are put forward and back, the order of wall times is not quite that of instants.
int64_t slack_in(const std::string& zone) { return Zone(zone).name() == "UTC" ? 0 : 2 * 3600; }

}  // namespace

Cursor::Cursor(const Schema& fields, std::string_view column, const db::Address& source,
               const Conventions& conventions)
    : index_(fields.index(column)),
      field_(fields[index_]),
      times_are_text_(source.product == db::Product::Sqlite),
      dialect_(source),
      conventions_(conventions),
      zone_(conventions.zone) {
  is_time_ = is_temporal(field_.type) || (times_are_text_ && field_.type == Type::String);
  if (!is_time_ && field_.type != Type::Integer && field_.type != Type::BigNumber) {
    throw Error("bad_cursor", "a cursor must be an integer or a time, and \"{}\" is {}",
                field_.name,
                field_.native_type.empty() ? type_name(field_.type) : field_.native_type)
        .help("choose an id, or the time of the row's last change");
  }
  // MySQL compares a literal with the times that it shows, which are in this zone.
  const std::string server_zone = db::option(source, "servertimezone");
  if (source.driver == db::Driver::MySql && !server_zone.empty() &&
      !equals_ignoring_case(field_.native_type, "date")) {
    conventions_.zone = server_zone;
  }
}

std::vector<std::optional<Mark>> Cursor::marks(const Batch& batch) const {
  const Column column = batch.column(index_);
  std::vector<std::optional<Mark>> marks(column.size());
  for (size_t row = 0; row < marks.size(); ++row) {
    if (column.is_null(row)) continue;
    if (column.type() == Type::Timestamp) {
      marks[row] = column.timestamp(row);
    } else if (column.type() == Type::Date) {
      marks[row] = Timestamp::from_millis(column.integer(row));
    } else if (column.type() == Type::Integer && !is_time_) {
      marks[row] = Mark{column.integer(row)};
    } else if (is_stored_as_text(column.type())) {
      marks[row] = parse(column.text(row));
    } else {
      throw Error("bad_cursor", "the cursor \"{}\" holds values of several types", field_.name);
    }
  }
  return marks;
}

std::string Cursor::text(Mark mark) const {
  if (!is_time_) return std::to_string(mark.seconds);
  Bytes out;
  print_iso_8601(mark, zone_,
                 field_.type == Type::Date ? IsoStyle::DateWherePossible : IsoStyle::Local, out);
  return std::string(out.view());
}

Mark Cursor::parse(std::string_view text) const {
  if (is_time_) {
    if (const auto instant = parse_iso_8601(trim(text), zone_)) return *instant;
  } else if (const auto number = parse_integer(text)) {
    return {*number};
  }
  throw Error("bad_cursor", "{} is not {}", quoted_value(text),
              is_time_ ? "a time such as 2026-01-31 14:05:00" : "an integer of up to 64 bits")
      .field(field_.name);
}

std::string Cursor::sql() const { return dialect_.quote(field_.name); }

std::string Cursor::literal(Mark mark) const {
  return dialect_.literal(is_time_ ? Value::of_timestamp(mark) : Value::of_integer(mark.seconds),
                          conventions_);
}

std::string Cursor::day_literal(Mark mark, int days_later) const {
  const CivilDate day = civil_from_days(floor_divide(mark.seconds, kSecondsPerDay) + days_later);
  return message("'{:04}-{:02}-{:02}'", day.year, day.month, day.day);
}

// SQLite compares times as the texts that they are stored as, in any spelling and zone, and puts
// those stored as milliseconds before all texts. So its conditions go by whole days, and wide.

std::string Cursor::at_least(Mark mark) const {
  if (is_time_) mark.seconds -= slack_in(conventions_.zone);
  if (!is_time_ || !times_are_text_) return message("{} >= {}", sql(), literal(mark));
  return message("({0} >= {1} OR ({0} >= {2} AND {0} < ''))", sql(), day_literal(mark, -1),
                 mark.millis());
}

std::string Cursor::at_most(Mark mark) const {
  if (!is_time_ || !times_are_text_) return message("{} <= {}", sql(), literal(mark));
  return message("{} < {}", sql(), day_literal(mark, 2));
}

}  // namespace decant::state
