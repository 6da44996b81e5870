#include "sqoop/import/increment.h"

#include <ranges>

#include "copy/database/catalog.h"
#include "copy/database/sql_type.h"
#include "copy/table_copy.h"
#include "db/sql_text.h"
#include "files/transfer.h"
#include "files/volume.h"
#include "files/walk.h"
#include "sqoop/import/java_text.h"
#include "state/row_hash.h"
#include "values/iso_8601.h"

namespace decant::sqoop {
namespace {

using state::Mark;

constexpr std::string_view kHeading = "decant sqoop position 1";
constexpr std::string_view kUnreported = ".unreported";
constexpr int kMostSiblings = 50;
constexpr int64_t kNanosPerMicro = 1000;

Mark microsecond_before(Mark mark) {
  if (mark.nanos >= kNanosPerMicro) return {mark.seconds, mark.nanos - kNanosPerMicro};
  return {mark.seconds - 1, mark.nanos + 1'000'000'000 - kNanosPerMicro};
}

}  // namespace

Increment::Increment(const ImportOptions& options, const Folder& folder, copy::CopyPlan& plan,
                     const copy::TableShape& shape, const std::string& cursor, Zone zone)
    : folder_(folder),
      is_last_modified_(options.incremental == Incremental::LastModified),
      given_(options.last_value) {
  copy::TableSpec& table = plan.tables.front();
  table.cursor = cursor;
  table.mode = options.merge_key.empty() ? copy::Mode::Append : copy::Mode::Merge;
  if (is_last_modified_) {
    // Known by all its columns, a row that has changed is appended again.
    table.keys =
        options.merge_key.empty() ? copy::names_of(shape.columns) : Words{options.merge_key};
  }
  plan.spec.if_emptied = copy::IfEmptied::Continue;
  source_ = copy::incremental_source(plan, table, shape);
  cursor_.emplace(*source_.fields, cursor, source_.address, source_.conventions);
  const Field& field = cursor_->field();
  if (is_last_modified_ && !cursor_->is_time()) {
    throw usage_error(
        message("--incremental lastmodified needs a date or a timestamp, and {} is {}", field.name,
                field.native_type));
  }
  is_instant_ = copy::sql_type(source_.address.product, field.native_type, field).family ==
                copy::Family::Instant;
  if (is_last_modified_) plan.waits_from = source_.waits_from = clock(*plan.source, zone);
  if (is_instant_) zone_ = std::move(zone);

  floor_ = mark_of(given_);
  if (floor_ && is_last_modified_) floor_ = microsecond_before(*floor_);
  table.last_value = last_value_ = floor_ ? cursor_->text(*floor_) : "start";
}

/// The database's present time, as a value of the check column.
Mark Increment::clock(copy::Source& source, const Zone& zone) const {
  const std::shared_ptr<db::Database> database = source.connect(false);
  Mark clock = state::source_clock(*database);
  clock.nanos -= clock.nanos % kNanosPerMicro;
  if (is_instant_) return clock;
  // PostgreSQL's driver gives the session the JVM's zone, and MySQL's leaves it the server's.
  if (source_.address.product != db::Product::MySql) return db::wall_time(clock, zone);
  const std::string offset =
      copy::ask(*database,
                "SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), "
                "CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone))");
  return {clock.seconds + parse_integer(offset).value_or(0), clock.nanos};
}

std::optional<Mark> Increment::mark_of(const std::string& value) const {
  if (value.empty()) return std::nullopt;
  if (!cursor_->is_time()) return cursor_->parse(value);
  // MySQL takes these for a time before all others.
  if (value == "0" || value.starts_with("0000-00-00")) return std::nullopt;
  if (const auto mark = parse_iso_8601(value, zone_)) return mark;
  if (const auto mark = parse_jdbc_timestamp(value, zone_)) return mark;
  throw usage_error(
      message("--last-value {} is not a time such as 2026-01-31 14:05:00", quoted_value(value)));
}

std::string Increment::text_of(Mark mark) const {
  if (!cursor_->is_time()) return cursor_->text(mark);
  Bytes text;
  if (cursor_->field().type == Type::Date && !is_last_modified_) {
    db::print_date(mark, text);
  } else {
    print_timestamp(db::wall_time(mark, zone_), text);
  }
  return std::string(text.view());
}

std::optional<Increment::Record> Increment::read_record(const std::string& path) {
  if (!files::find_info(path)) return std::nullopt;
  const Words lines = split(files::volume_of(path).read_whole(path), "\n");
  if (lines.size() < 4 || lines[0] != kHeading)
    throw Error("bad_position", "cannot understand the position in {}", path).at({path});
  return Record{lines[1], lines[2], join({lines.begin() + 3, lines.end()}, "\n")};
}

state::StoredPosition Increment::position(const std::string& key) {
  folder_.settle();
  record_name_ =
      message("{:016x}{}", state::hash_bytes(key + to_lower(source_.cursor)), kRecordExtension);
  std::string position = find_position();
  is_first_ = position.empty();
  return {key, 1, std::move(position)};
}

std::string Increment::find_position() const {
  const std::optional<Record> record = read_record(folder_.record(record_name_));
  const std::optional<Mark> given = mark_of(given_);
  if (record && given == mark_of(record->printed)) return record->position;
  if (!record || folder_.data_files().empty()) return position_of_sibling();
  const bool was_untold =
      folder_.has_waited() || files::find_info(folder_.record(record_name_).append(kUnreported));
  return was_untold && given == mark_of(record->given) ? record->position : rewound(*record);
}

/// It starts at the given value, and still knows which rows with NULL were delivered.
std::string Increment::rewound(const Record& record) const {
  return state::IncrementalRead::rewound(source_, record.position, last_value_)
      .position()
      .to_text();
}

/// A script may give each run a folder of its own, named by the day. If it also works out its own
/// last values, the run before this one is the newest that was given a lower value.
std::string Increment::position_of_sibling() const {
  if (given_.empty()) return "";
  const std::optional<Mark> given = mark_of(given_);
  std::optional<Record> earlier;
  const Words paths = folder_.records_of_siblings(record_name_);
  for (const std::string& path : paths | std::views::take(kMostSiblings)) {
    const std::optional<Record> record = read_record(path);
    if (!record) continue;
    if (record->printed == given_) return record->position;
    if (!earlier && mark_of(record->given.empty() ? record->printed : record->given) < given)
      earlier = record;
  }
  return earlier && folder_.data_files().empty() ? rewound(*earlier) : "";
}

std::string Increment::new_rows(const std::string& position) const {
  Words conditions{"1 = 1"};
  if (const std::optional<Mark> last =
          position.empty() ? floor_ : state::Position::parse(position).last) {
    conditions.push_back(message("NOT ({})", cursor_->at_most(*last)));
  }
  if (source_.waits_from) conditions.push_back(cursor_->at_most(*source_.waits_from));
  return join(conditions, " AND ");
}

void Increment::stage(const std::string& position, FolderChange& change) {
  const std::optional<Mark> next =
      is_last_modified_ ? source_.waits_from : state::Position::parse(position).last;
  next_value_ = next ? text_of(*next) : given_;
  change.put_record(record_name_,
                    message("{}\n{}\n{}\n{}", kHeading, given_, next_value_, position));
  change.put_record(record_name_ + std::string(kUnreported), "");
}

void Increment::stage_move(const std::string& position, FolderChange& change) const {
  change.put_record(record_name_, message("{0}\n{1}\n{1}\n{2}", kHeading, given_, position));
}

void Increment::note_reported() const {
  files::delete_file(folder_.record(record_name_).append(kUnreported));
}

}  // namespace decant::sqoop
