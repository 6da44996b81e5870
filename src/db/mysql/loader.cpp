#include <algorithm>

#include "base/hex.h"
#include "db/mysql/connection.h"
#include "db/range_loader.h"

namespace decant::db::mysql {
namespace {

constexpr std::string_view kDataName = "decant-rows";
constexpr std::string_view kWholeNumbers = "tinyint smallint mediumint int bigint";
constexpr size_t kFewestRowsToLoad = 16;
constexpr int kMostLoadsInVain = 3;
constexpr size_t kLongestInsert = size_t{1} << 20;

bool is_one_of(std::string_view word, std::string_view words) {
  return message(" {} ", words).find(message(" {} ", word)) != std::string::npos;
}

/// Whether a column makes of a value's text what it would of its literal. A number means something
/// else than its digits to ENUM, SET, BIT, YEAR and the dates.
bool loads_as_inserted(Type from, std::string_view base) {
  const bool text = base.ends_with("char") || base.ends_with("text");
  const bool bytes = base.ends_with("binary") || base.ends_with("blob");
  const bool whole = is_one_of(base, kWholeNumbers);
  const bool fractional = is_one_of(base, "decimal float double");
  const bool time = is_one_of(base, "date datetime timestamp time");
  switch (from) {
    case Type::String:
      return text || whole || fractional || time || is_one_of(base, "enum set json");
    case Type::Integer:
    case Type::Boolean:
    case Type::BigNumber:
      return text || whole || fractional;
    case Type::Number:
      return fractional;
    case Type::Binary:
      return bytes;
    default:
      return text || time;
  }
}

class TableLoader final : public RangeLoader {
 public:
  TableLoader(Connection& connection, const LoadOptions& options, const SchemaPtr& fields)
      : RangeLoader(connection, options, fields),
        connection_(connection),
        link_(connection.link()) {
    // This finds what is wrong with the statement itself before any row comes.
    connection.prepare_on_server(insert_with_marks());
    const std::optional<CatalogTable> table = connection.look_up(options.table);
    const std::vector<std::string> settings =
        connection.texts("SELECT @@local_infile + 0, @@max_allowed_packet, @@sql_mode").at(0);
    longest_packet_ = parse_integer(settings[1]).value_or(0);
    const bool strict = settings[2].find("STRICT_") != std::string::npos;
    const bool can_undo = !table || table->info.transactional;
    // LOAD DATA reads backslashes by the sql_mode.
    loads_ = table && !table->info.is_view && settings[0] == "1" &&
             settings[2].find("NO_BACKSLASH_ESCAPES") == std::string::npos;
    plan_columns(table.value_or(CatalogTable()));

    // Unless it is strict, one INSERT of many rows accepts a NULL that a single row's would not.
    if (options.return_keys || !strict || (!can_undo && options.reject_rows)) {
      recovery_ = Recovery::SingleRows;
    } else if (!can_undo) {
      recovery_ = Recovery::None;
      loads_ = false;
      usual_mode_ = connection.literal(settings[2]);
    }
  }

 private:
  struct Target {
    Zone zone;
    bool is_date = false;
    bool is_whole = false;
    /// LOAD DATA makes up a value for a NULL, such as a number with a gap before it.
    bool fills_nulls = false;
  };

  void plan_columns(const CatalogTable& table) {
    std::vector<std::string> needed = table.needed;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const std::string name = connection_.dialect().parts({options_.columns[i]}).back();
      const auto is_it = [&](const std::string& other) {
        return equals_ignoring_case(other, name);
      };
      std::erase_if(needed, is_it);
      const auto column = std::ranges::find_if(table.info.columns, is_it, &ColumnInfo::name);
      const bool known = column != table.info.columns.end();
      const std::string type = known ? column->field.native_type : "";
      targets_.push_back({.zone = connection_.zone_for(parameters_[i], type),
                          .is_date = type == "date",
                          .is_whole = is_one_of(base_type(type), kWholeNumbers),
                          .fills_nulls = known && !column->nullable});
      loads_ = loads_ && loads_as_inserted(parameters_[i].type, base_type(type));
    }
    // It also makes up, without a warning, the value of a column that is left out.
    loads_ = loads_ && needed.empty();
  }

  void insert(const Range& range, ColumnBuilder& keys) override {
    if (loads_ && range.size() >= kFewestRowsToLoad && encode(range)) {
      if (load(range.size())) return;
      send_inserts(range, keys);
      // The warning was harmless, such as for a rounded decimal, and more will follow.
      if (++loads_in_vain_ == kMostLoadsInVain) loads_ = false;
      return;
    }
    if (usual_mode_.empty()) return send_inserts(range, keys);
    // In a table that cannot roll back, the server else bends a bad value in any row but the first.
    link_.send("SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')");
    send_inserts(range, keys);
    link_.send("SET sql_mode = " + usual_mode_);
  }

  /// LOAD DATA LOCAL turns errors into warnings, so at any of those it is undone.
  bool load(size_t rows) {
    std::vector<std::string> columns = options_.columns;
    std::vector<std::string> assignments;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (parameters_[i].type != Type::Binary) continue;
      assignments.push_back(message("{} = UNHEX(@decant_{})", columns[i], i));
      columns[i] = message("@decant_{}", i);
    }
    const std::string sql =
        message("LOAD DATA LOCAL INFILE '{}' INTO TABLE {} CHARACTER SET utf8mb4 ({}){}{}",
                kDataName, options_.table.sql, join(columns, ", "),
                assignments.empty() ? "" : " SET ", join(assignments, ", "));
    connection_.savepoint();
    try {
      link_.send(sql, LocalData{std::string(kDataName), text_.view()});
      if (mysql_warning_count(link_.get()) == 0 && mysql_affected_rows(link_.get()) == rows) {
        connection_.keep_savepoint();
        return true;
      }
    } catch (const Error& error) {
      if (error.code() == "connection" || link_.rolled_back) throw;
      if (error.code() != "row_refused") loads_ = false;
    }
    connection_.undo_savepoint();
    return false;
  }

  bool encode(const Range& range) {
    text_.clear();
    for (size_t row = range.first; row < range.end; ++row) {
      for (size_t i = 0; i < targets_.size(); ++i) {
        if (!print_cell(i, range.columns[i], row)) return false;
        text_.append(i + 1 < targets_.size() ? '\t' : '\n');
      }
    }
    return true;
  }

  bool print_cell(size_t index, const Column& column, size_t row) {
    if (column.is_null(row)) {
      if (targets_[index].fills_nulls) return false;
      text_.append("\\N");
    } else if (column.type() == Type::BigNumber && targets_[index].is_whole &&
               column.text(row).find('.') != std::string_view::npos) {
      return false;
    } else if (column.type() == Type::String) {
      print_escaped(column.text(row), text_);
    } else if (column.type() == Type::Binary) {
      print_hex(column.text(row), text_);
    } else if (is_temporal(column.type())) {
      const Timestamp wall = wall_time(instant_at(column, row), targets_[index].zone);
      if (!has_four_digit_year(wall)) return false;
      // A DATE drops the time of day with a note, but first rounds a day's last half second up.
      const bool drops_time = targets_[index].is_date && wall.nanos < 500'000'000;
      (drops_time || parameters_[index].date_only ? print_date : print_date_time)(
          round_to_micros(wall), text_);
    } else {
      connection_.print_literal(parameters_[index], targets_[index].zone, column, row, text_);
    }
    return true;
  }

  void send_inserts(const Range& range, ColumnBuilder& keys) {
    const std::string prefix = insert_prefix();
    const size_t longest = std::min(kLongestInsert, longest_packet_ / 2);
    text_.clear();
    for (size_t row = range.first; row < range.end; ++row) {
      tuple_.clear();
      for (size_t i = 0; i < targets_.size(); ++i) {
        tuple_.append(i == 0 ? '(' : ',');
        connection_.print_literal(parameters_[i], targets_[i].zone, range.columns[i], row, tuple_);
      }
      tuple_.append(')');
      // The server would hang up on it.
      if (prefix.size() + tuple_.size() + 1 >= longest_packet_) {
        throw Error("row_refused", "the row is longer than the server's max_allowed_packet of {}",
                    counted(longest_packet_, "byte"));
      }
      if (!text_.empty() && text_.size() + tuple_.size() > longest) {
        link_.send(text_.view());
        text_.clear();
      }
      text_.append(text_.empty() ? std::string_view(prefix) : ",");
      text_.append(tuple_.view());
    }
    link_.send(text_.view());
    if (!options_.return_keys) return;
    const auto key = static_cast<int64_t>(mysql_insert_id(link_.get()));
    keys.append(key == 0 ? Value() : Value::of_integer(key));
  }

  Connection& connection_;
  Link& link_;
  std::vector<Target> targets_;

  bool loads_ = false;
  int loads_in_vain_ = 0;
  size_t longest_packet_ = 0;
  /// For a table that cannot roll back, the sql_mode to go back to.
  std::string usual_mode_;
  Bytes text_;
  Bytes tuple_;
};

}  // namespace

std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields) {
  return std::make_unique<TableLoader>(connection, options, fields);
}

}  // namespace decant::db::mysql
