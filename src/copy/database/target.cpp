#include <algorithm>

#include "copy/database/emptying.h"
#include "copy/database/source.h"
#include "copy/database/writer.h"
#include "state/position_table.h"

namespace decant::copy {
namespace {

using db::Product;

/// One load, and the table that it found.
constexpr size_t kLongestShown = 20'000;

struct Opening {
  const Load& load;
  std::optional<FoundTable> found;
  TableDesign design;
  bool has_rows = false;
  /// The source is a table or a query of the same database.
  bool reads_here = false;
};

bool has_unique_keys(const Load& load) {
  const std::vector<size_t> keys = key_columns(load);
  const auto is_key = [&](const std::string& name) {
    return std::ranges::any_of(keys, [&](size_t i) { return load.shape.columns[i].name == name; });
  };
  return !load.shape.primary_key.empty() && std::ranges::all_of(load.shape.primary_key, is_key);
}

/// Two first runs may meet where no lock keeps them apart.
Error as_race(const Error& error) {
  const std::string text = to_lower(error.what());
  const bool is_race =
      error.code() == "sql" && (text.find("deadlock") != std::string::npos ||
                                text.find("lock wait timeout") != std::string::npos);
  if (!is_race) return error;
  return Error("concurrent_run", "another run was in the way: {}", error.what()).help("run again");
}

/// A replace takes away the rows that these account for, and may bring others that they would
/// deliver again. One source may be known under several names.
std::vector<state::StoredPosition> positions_of_other_sources(db::Database& database,
                                                              const Load& load) try {
  if (load.mode != Mode::Replace) return {};
  std::vector<state::StoredPosition> positions = state::positions_into(database, load.table);
  std::erase_if(positions, [&](const state::StoredPosition& position) {
    return state::is_of_a_step(position) || (load.position && load.position->key == position.key);
  });
  return positions;
} catch (const Error& error) {
  // Otherwise the target keeps no positions, or none that this user may see.
  if (error.code() == "connection") throw;
  return {};
}

class DatabaseTarget final : public Target {
 public:
  DatabaseTarget(const db::Address& address, const EndpointSettings& settings)
      : pool_(std::make_shared<Pool>(address, settings, Pool::Role::Writes)) {}

  std::string display() const override { return pool_->address().display(); }

  int most_writers() const override {
    return pool_->address().product == Product::Sqlite ? 1 : std::numeric_limits<int>::max();
  }

  std::unique_ptr<Source> as_source() override {
    return source_of_target(pool_->address(), pool_->settings());
  }

  bool has_rows(const std::string& table) override {
    const Lease database = pool_->take();
    const std::optional<FoundTable> found = catalog_.find(*database, table);
    return found && has_any(*database, found->place.sql(*database).sql);
  }

  state::StoredPosition position(const std::string& /*table*/, const std::string& key) override {
    return state::read_position(*pool_->take(), key);
  }

  Names other_positions(const std::string& table, const std::string& key) override {
    Names texts;
    for (state::StoredPosition& other : state::positions_into(*pool_->take(), table, key))
      texts.push_back(std::move(other.text));
    return texts;
  }

  void move_position(const std::string& table, const state::StoredPosition& read,
                     const std::string& text) override try {
    const Lease database = pool_->take();
    state::create_position_table(*database);
    Transaction transaction(database, {table});
    transaction.begin();
    state::claim_position(*database, read);
    state::write_position(*database, read.key, text);
    transaction.finish_one();
  } catch (const Error& error) {
    throw as_race(error);
  }

  Names parents(const std::string& table, const Names& tables) override {
    if (pool_->is_missing_file()) return {};
    const Lease database = pool_->take();
    const std::vector<ForeignKey>& keys = catalog_.foreign_keys(*database);
    if (keys.empty()) return {};
    const std::optional<TablePlace> child = place_of(*database, table);
    Names found;
    for (const ForeignKey& key : keys) {
      if (key.child != child || key.parent == child) continue;
      for (const std::string& other : tables) {
        if (place_of(*database, other) != key.parent) continue;
        if (std::ranges::count(found, other) == 0) found.push_back(other);
      }
    }
    return found;
  }

  Names changes(const Load& load) override {
    const TableDesign design = examine(*pool_->take(), load).design;
    Names statements = design.before_rows;
    statements.insert(statements.end(), design.after_rows.begin(), design.after_rows.end());
    return statements;
  }

  std::unique_ptr<TableWriter> open(const Load& load, std::stop_token stop) override {
    return std::move(open_together({load}, stop).front());
  }

  std::vector<std::unique_ptr<TableWriter>> open_together(const std::vector<Load>& loads,
                                                          std::stop_token stop) override try {
    const Lease database = pool_->take(stop);
    Names tables;
    std::vector<state::StoredPosition> outdated;
    for (const Load& load : loads) {
      std::ranges::move(positions_of_other_sources(*database, load), std::back_inserter(outdated));
      if (load.position) state::create_position_table(*database);
      tables.push_back(load.table);
    }
    const auto transaction = std::make_shared<Transaction>(database, tables);
    // Where DDL commits, the positions can be claimed only after it.
    const bool claims_first = database->in_transaction();
    if (claims_first) claim_positions(*database, loads);
    std::vector<Opening> openings;
    for (const Load& load : loads) {
      Opening& opening = openings.emplace_back(examine(*database, load));
      opening.has_rows =
          opening.found && has_any(*database, opening.found->place.sql(*database).sql);
      refuse_rows_in_the_way(*database, opening);
    }
    std::vector<TablePlace> replaced;
    for (const Opening& opening : openings) {
      if (opening.load.mode == Mode::Replace && opening.has_rows)
        replaced.push_back(opening.found->place);
    }
    if (!replaced.empty()) refuse_to_orphan(*database, replaced, catalog_.foreign_keys(*database));
    const bool reads_here = std::ranges::any_of(openings, &Opening::reads_here);
    const bool shares_file = pool_->address().driver == db::Driver::Sqlite && reads_here;
    if (shares_file) transaction->spare_readers();
    for (Opening& opening : openings) change_table(*database, opening);
    transaction->begin();
    if (!claims_first) claim_positions(*database, loads);
    for (const state::StoredPosition& position : outdated) {
      state::claim_position(*database, position);
      state::write_position(*database, position.key, "");
    }
    if (!replaced.empty())
      empty_tables(*database, replaced, catalog_.foreign_keys(*database), reads_here);

    std::vector<std::unique_ptr<TableWriter>> writers;
    for (const Opening& opening : openings) {
      WriterPlan plan = plan_writer(*database, opening);
      plan.holds_back = shares_file;
      writers.push_back(table_writer(transaction, types_, std::move(plan)));
    }
    return writers;
  } catch (const Error& error) {
    throw as_race(error);
  }

 private:
  std::optional<TablePlace> place_of(db::Database& database, const std::string& table) {
    const std::scoped_lock lock(mutex_);
    if (!places_.contains(table)) {
      const std::optional<FoundTable> found = catalog_.find(database, table);
      places_[table] = found ? std::optional(found->place) : std::nullopt;
    }
    return places_[table];
  }

  static void claim_positions(db::Database& database, const std::vector<Load>& loads) {
    for (const Load& load : loads) {
      if (load.position) state::claim_position(database, *load.position);
    }
  }

  Opening examine(db::Database& database, const Load& load) {
    Opening opening{load, catalog_.find(database, load.table)};
    const std::string identity = pool_->identity(database);
    const std::string origin = load.shape.columns.empty() ? "" : load.shape.columns[0].field.origin;
    opening.reads_here = origin.starts_with(origin_of(identity));
    if (opening.found && origin == origin_of(identity, opening.found->place)) {
      throw Error("same_table", "table {} would be copied onto itself", load.table)
          .help("name another table or database as the target");
    }
    if (opening.found && !opening.found->info.transactional) {
      throw Error("no_transactions", "table {} cannot roll back, so a failed copy would leave rows",
                  load.table)
          .help(message("ALTER TABLE {} ENGINE=InnoDB", opening.found->place.sql(database).sql));
    }
    opening.design = design_table(database, *types_, load, opening.found);
    return opening;
  }

  static void refuse_rows_in_the_way(db::Database& database, const Opening& opening) {
    const Load& load = opening.load;
    if (!load.must_be_empty || !opening.has_rows) return;
    // Where the position is not claimed yet, the rows may be those of a run that has moved it.
    if (load.position && !database.in_transaction() &&
        state::read_position(database, load.position->key).revision != load.position->revision) {
      throw Error("concurrent_run", "another run moved this position meanwhile").help("run again");
    }
    throw Error("target_not_empty", "table {} already holds rows", load.table)
        .help("say what to do with them: --mode replace, append or merge");
  }

  void change_table(db::Database& database, Opening& opening) {
    const std::string& table = opening.load.table;
    for (const std::string& statement : opening.design.before_rows) {
      try {
        database.execute(statement);
      } catch (Error& error) {
        const std::string_view text = error.what();
        if (opening.design.is_new && text.find("already exists") != std::string_view::npos &&
            text.find("type") == std::string_view::npos) {
          throw Error("concurrent_run", "{} was made meanwhile: {}", table, text).help("run again");
        }
        throw error.note("in " +
                         (statement.size() > kLongestShown ? quoted_value(statement) : statement));
      }
    }
    if (!opening.design.before_rows.empty()) opening.found = catalog_.find(database, table);
    if (!opening.found)
      throw Error("unknown_table", "table {} is not there after it was made", table);

    // A name in another case may lead two of the source's tables into one of the target's.
    const std::scoped_lock lock(mutex_);
    const std::string& first =
        first_names_.try_emplace(opening.found->place.sql(database).sql, table).first->second;
    if (first != table) {
      throw Error("same_table", "{} and {} are one table in {}", first, table, display())
          .help("give one of them another target name");
    }
  }

  WriterPlan plan_writer(db::Database& database, const Opening& opening) {
    const Load& load = opening.load;
    Destination table{load.table, opening.found->place,
                      route_columns(product_of(database), load, *opening.found)};
    if (!opening.design.is_new) {
      for (const ForeignKey& key : catalog_.foreign_keys(database)) {
        if (key.child == table.place) table.foreign_keys.push_back(key);
      }
    }
    return {
        .load = load,
        .table = std::move(table),
        .merges = load.mode == Mode::Merge && (opening.has_rows || !has_unique_keys(load)),
        .after_rows = opening.design.after_rows,
        .watch = opening.design.is_new ? std::nullopt : DropWatch::over(database, *opening.found)};
  }

  std::shared_ptr<Pool> pool_;
  std::shared_ptr<CreatedTypes> types_ = std::make_shared<CreatedTypes>();
  Catalog catalog_;
  std::mutex mutex_;
  std::map<std::string, std::optional<TablePlace>> places_;
  /// For each table that was opened, the name by which it first was.
  std::map<std::string, std::string> first_names_;
};

}  // namespace

std::unique_ptr<Target> database_target(const db::Address& address,
                                        const EndpointSettings& settings) {
  return std::make_unique<DatabaseTarget>(address, settings);
}

}  // namespace decant::copy
