#include "steps/database/position_store.h"

#include <algorithm>

#include "db/rows/table.h"
#include "files/lock.h"
#include "files/paths.h"
#include "files/staging.h"
#include "files/volume.h"
#include "graph/transformation.h"
#include "sdk/database_link.h"
#include "sdk/step.h"
#include "state/position.h"
#include "state/position_table.h"

namespace decant {
namespace {

bool is_preview(const Scope& scope) { return scope.purpose() == Purpose::Preview; }

Error cannot_commit_together(std::string_view why) {
  return Error("not_atomic", "the position could not commit together with the rows, because {}",
               why)
      .note("a crash between the two would lose or double rows");
}

/// Of the first step that writes to a table.
Text written_connection(const Scope& scope) {
  for (const graph::Step& step :
       static_cast<const graph::Transformation&>(scope.document()).steps) {
    const StepType* type = find_step_type(step.type, step.syntax);
    if (type == nullptr || type->source || !type->database_uses) continue;
    for (const DatabaseUse& use : type->database_uses(type->read_or_throw(step).get(), scope)) {
      if (use.kind == DatabaseUse::Kind::Write) return use.connection;
    }
  }
  throw Error("missing_option", "no step writes to a table, so the position needs a place")
      .help("give `position_file` if the rows go to files, or else `position_connection`");
}

/// The writes that must commit with the position.
std::vector<PlannedUse> loads_of(StepContext& context) {
  std::vector<PlannedUse> loads = context.transactions().plan().uses;
  std::erase_if(loads, [&](const PlannedUse& planned) {
    const bool writes = planned.use.kind == DatabaseUse::Kind::Write ||
                        (planned.use.kind == DatabaseUse::Kind::OpaqueSql && !planned.use.once);
    return !writes || planned.survives_failure || planned.use.table == state::kPositionTable;
  });
  return loads;
}

class NoStore : public PositionStore {
 public:
  const std::string& text() const override { return text_; }
  void write(const std::string& /*text*/) override {}

 private:
  std::string text_;
};

class FileStore : public PositionStore {
 public:
  FileStore(const std::string& path, StepContext& context) : path_(path), context_(context) {
    if (const auto loads = loads_of(context); !loads.empty()) {
      throw cannot_commit_together(message("step \"{}\" writes to a database", loads.front().step))
          .help("leave out `position_file`, so that the position is kept there");
    }
    const std::string journal = path + ".journal";
    const files::Volume& volume = files::volume_of(path);
    volume.make_folder(files::parent_of(path));
    // Locked until the run has published its files.
    context.share_in_run(journal, std::make_shared<files::Lock>(path + ".lock", context.stop()));
    files::Staging::recover(journal);
    context.staging().keep_journal(journal);
    if (volume.info(path)) text_ = volume.read_whole(path);
  }

  const std::string& text() const override { return text_; }

  void write(const std::string& text) override {
    const auto file = context_.staging().open(path_, files::Staging::Mode::Replace, true);
    file->write(text);
    file->close();
  }

 private:
  std::string path_;
  StepContext& context_;
  std::string text_;
};

class TableStore : public PositionStore {
 public:
  TableStore(const PositionOptions& options, const std::string& source, StepContext& context)
      : link_(context.transactions().link(context.name())) {
    if (link_->placement().commit != Placement::Commit::AtEnd) {
      throw cannot_commit_together(link_->placement().reason);
    }
    const db::Address address = context.address(link_->use().connection);
    const std::vector<PlannedUse> loads = loads_of(context);
    for (const PlannedUse& load : loads) {
      if (load.address.session_key() == address.session_key()) continue;
      throw cannot_commit_together(message("step \"{}\" writes to another database", load.step))
          .help("load each database in a transformation of its own");
    }
    // On a connection of its own, since on MySQL making a table would commit the run's transaction.
    const auto database =
        db::connect(address, {context.conventions(), context.batch_rows(), context.stop()});
    state::create_position_table(*database);
    const std::string name = context.resolve(options.name);
    const std::string target = loads.empty() ? "" : loads.front().use.table;
    const std::string by_default =
        message("{} from {} by step {}", to_lower(target), to_lower(source), context.name());
    stored_ = state::read_position(*database, name.empty() ? by_default : name);
    has_rows_ = have_rows(*database, loads);
    if (has_rows_ == true && stored_.text.empty() && name.empty()) {
      std::ranges::copy_if(state::positions_into(*database, target), std::back_inserter(others_),
                           state::is_of_a_step);
    }
    if (has_rows_ == false && !options.targets_may_empty &&
        state::Position::parse(stored_.text).rows_delivered > 0) {
      throw Error("target_emptied", "earlier runs delivered rows, but table {} is empty", target)
          .help(
              "to read all rows again, choose a new `position_name`; if that is as it should be, "
              "set `targets_may_empty`");
    }
  }

  const std::string& text() const override { return stored_.text; }
  bool targets_have_rows() const override { return has_rows_ == true; }
  std::vector<state::StoredPosition> others() const override { return others_; }
  void claim() override { state::claim_position(Turn(*link_).database(), stored_); }
  void write(const std::string& text) override {
    state::write_position(Turn(*link_).database(), stored_.key, text);
  }

 private:
  /// Nothing where it says nothing about earlier runs, as for a table that each run empties.
  static std::optional<bool> have_rows(db::Database& database,
                                       const std::vector<PlannedUse>& loads) {
    std::optional<bool> found;
    for (const PlannedUse& load : loads) {
      if (load.use.truncates || load.use.table.empty()) return std::nullopt;
      const db::Table table(database, database.dialect(),
                            database.dialect().table(load.use.schema, load.use.table));
      found = found == true || database.query("SELECT 1 FROM " + table.name().sql)->next();
    }
    return found;
  }

  std::optional<bool> has_rows_;
  std::unique_ptr<DatabaseLink> link_;
  state::StoredPosition stored_;
  std::vector<state::StoredPosition> others_;
};

}  // namespace

void declare_position(PositionOptions& position, Options& options) {
  options.text(position.connection, "position_connection")
      .role(Role::Connection)
      .help(
          "The database that keeps the position, in its table decant_state; by default the one "
          "that the run writes to.");
  options.text(position.name, "position_name")
      .help(
          "Its name there; by default made of the names of the target table, the source and the "
          "step.");
  options.text(position.file, "position_file")
      .role(Role::Path)
      .help("Where the rows go to files, a file that keeps it instead.");
  options.flag(position.targets_may_empty, "targets_may_empty")
      .help("Goes on when the written tables are empty although rows were delivered.");
}

std::vector<DatabaseUse> position_uses(const PositionOptions& options, const Scope& scope) {
  if (!options.file.empty() || is_preview(scope)) return {};
  return {
      {.kind = DatabaseUse::Kind::Write,
       .connection = options.connection.empty() ? written_connection(scope) : options.connection,
       .table = std::string(state::kPositionTable)}};
}

std::unique_ptr<PositionStore> open_position(const PositionOptions& options,
                                             const std::string& source, StepContext& context) {
  if (is_preview(context)) return std::make_unique<NoStore>();
  if (!options.file.empty())
    return std::make_unique<FileStore>(context.path(options.file), context);
  return std::make_unique<TableStore>(options, source, context);
}

}  // namespace decant
