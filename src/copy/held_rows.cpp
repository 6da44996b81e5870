#include "copy/held_rows.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "copy/table_copy.h"
#include "copy/verify_rows.h"

namespace decant::copy {
namespace {

/// Null for the files and cells of a Sqoop import, which cannot be read back. There a last value
/// means what it does in Sqoop.
std::unique_ptr<Source> readable(Target& target) {
  try {
    return target.as_source();
  } catch (const Error& error) {
    if (error.code() == "unsupported_option") return nullptr;
    throw;
  }
}

Error doubling(const std::string& cursor, const Column& values, size_t row,
               const UnlistedRows& unlisted) {
  if (values.is_null(row)) {
    return Error("target_not_empty", "the target holds rows whose {} is NULL", cursor)
        .note("the source's such rows are all read, whatever the last value, and would be doubled")
        .help("delete them from the target, or start over with --mode replace");
  }
  return Error("target_not_empty",
               "the target holds rows from after the last value, such as one with {} = {}", cursor,
               value_label(values, row))
      .note(unlisted.was_taken_over
                ? "another source went on from where this one had ended, as after a failover"
                : "it has no position for this source, as after a replace or a renaming")
      .note("appending from that value would double them")
      .help(
          "say where they end now with --last-value or `decant saved reset --to`, or start over "
          "with --mode replace; if they are another source's, mark each source's rows with "
          "--add-column");
}

class HeldRowSearch {
 public:
  HeldRowSearch(CopyPlan& plan, const TableSpec& table, const TableShape& shape,
                const UnlistedRows& unlisted, const CopyContext& context)
      : plan_(plan),
        source_(incremental_source(plan, table, shape)),
        unlisted_(unlisted),
        spill_{context.runtime.memory, context.runtime.batch_rows, context.stop},
        in_target_{.name = table.target} {}

  std::optional<Error> run() {
    if (unlisted_.only_nulls && !source_.cursor_may_be_null) return std::nullopt;
    const std::unique_ptr<Source> target = readable(*plan_.target);
    if (!target || !choose_columns(*target)) return std::nullopt;
    const SortedRows held(target_parts(*target), target_keys_, {}, {}, spill_);
    if (held.size() == 0) return std::nullopt;

    const SortedRows due({source_part()}, source_keys_, {}, {*source_keys_[0].index}, spill_);
    SortedRows::Walk in_target(held);
    for (SortedRows::Walk walk(due); !walk.at_end();) {
      throw_if_stopped(spill_.stop);
      const std::string key(walk.key());
      if (in_target.pass(key) > 0)
        return doubling(source_.cursor, walk.batch().column(0), walk.row(), unlisted_);
      walk.pass(key);
    }
    return std::nullopt;
  }

 private:
  /// The cursor, and then those keys and constants that the target has. False if it lacks the
  /// first.
  bool choose_columns(Source& target) {
    const SchemaPtr fields = target.describe(in_target_).schema();
    const Names names = fields->names();
    if (!find_name(names, source_.cursor)) return false;
    Names keys = source_.keys;
    std::erase(keys, source_.cursor);
    keys.insert(keys.begin(), source_.cursor);
    for (const std::string& key : keys) {
      const std::optional<size_t> place = find_name(names, key);
      if (!place) continue;
      const size_t index = find_name(source_.fields->names(), key).value();
      const CanonicalForm form((*source_.fields)[index], (*fields)[*place]);
      source_keys_.push_back({index, form});
      target_keys_.push_back({in_target_.columns.size(), form});
      in_target_.columns.push_back(names[*place]);
    }
    for (const AddedColumn& added : plan_.spec.added) {
      const std::optional<size_t> place = find_name(names, added.name);
      if (!place || !added.constant) continue;
      constants_.push_back(*added.constant);
      in_target_.columns.push_back(names[*place]);
    }
    return true;
  }

  /// Holds for at least the rows that are meant.
  std::string condition(const state::Cursor& cursor) const {
    std::string is_null = cursor.sql() + " IS NULL";
    if (unlisted_.only_nulls) return is_null;
    return unlisted_.floor ? cursor.at_least(*unlisted_.floor) + " OR " + is_null : "";
  }

  state::Cursor source_cursor() const {
    return {*source_.fields, source_.cursor, source_.address, source_.conventions};
  }

  Part source_part() const {
    return [this](const Receiver& receive, const std::stop_token& stop) {
      source_.read_where(*plan_.source->connect(false), condition(source_cursor()),
                         [&](const Batch& rows) {
                           throw_if_stopped(stop);
                           receive(rows);
                         });
    };
  }

  std::vector<Part> target_parts(Source& target) {
    const TableShape shape = target.describe(in_target_);
    const Field& field = shape.columns.front().field;
    const bool is_time = source_cursor().is_time();
    if (target.address() && (is_time ? is_temporal(field.type) : field.type == Type::Integer)) {
      in_target_.filter =
          condition({*shape.schema(), field.name, *target.address(), source_.conventions});
    }
    std::vector<Part> parts;
    for (const Part& part : target.parts(in_target_, shape, 1)) {
      parts.emplace_back([this, part](const Receiver& receive, const std::stop_token& stop) {
        part([&](const Batch& rows) { receive(rows.take(meant_among(rows))); }, stop);
      });
    }
    return parts;
  }

  /// By canonical forms, since the target may keep the cursor as any type, or as text.
  Rows meant_among(const Batch& rows) const {
    const Column cursors = rows.column(0);
    const bool is_time = source_cursor().is_time();
    const CanonicalForm form({.type = is_time ? Type::Timestamp : Type::Integer}, rows.field(0));
    Bytes floor;
    if (const std::optional<state::Mark>& mark = unlisted_.floor) {
      const Value value = is_time ? Value::of_timestamp(*mark) : Value::of_integer(mark->seconds);
      form.append(Column::repeat(value, 1), 0, floor);
    }
    Rows meant;
    Bytes text;
    for (size_t row = 0; row < rows.rows(); ++row) {
      text.clear();
      form.append(cursors, row, text);
      if (cursors.is_null(row) ? !unlisted_.was_taken_over
                               : !unlisted_.only_nulls && text.view() > floor.view())
        meant.push_back(row);
    }
    for (size_t i = 0; i < constants_.size(); ++i) {
      const size_t index = target_keys_.size() + i;
      keep_marked(constants_[i], rows.column(index), rows.field(index), meant);
    }
    return meant;
  }

  /// A row without a mark may be from any source.
  static void keep_marked(const std::string& constant, const Column& marks, const Field& field,
                          Rows& rows) {
    const CanonicalForm form({.type = Type::String}, field);
    Bytes own;
    form.append(Column::repeat(Value::of_text(constant), 1), 0, own);
    Bytes text;
    std::erase_if(rows, [&](size_t row) {
      text.clear();
      form.append(marks, row, text);
      return !marks.is_null(row) && text.view() != own.view();
    });
  }

  CopyPlan& plan_;
  state::IncrementalSource source_;
  UnlistedRows unlisted_;
  SpillSettings spill_;
  TableSpec in_target_;
  std::vector<ComparedColumn> source_keys_;
  std::vector<ComparedColumn> target_keys_;
  Names constants_;
};

}  // namespace

std::optional<Error> find_held_row(CopyPlan& plan, const TableSpec& table, const TableShape& shape,
                                   const UnlistedRows& unlisted, const CopyContext& context) {
  return HeldRowSearch(plan, table, shape, unlisted, context).run();
}

}  // namespace decant::copy
