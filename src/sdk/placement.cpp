#include "sdk/placement.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "db/rows/statement_kind.h"

namespace decant {
namespace {

using Kind = DatabaseUse::Kind;
using Commit = Placement::Commit;

std::string host_of(const db::Address& address) {
  const std::string host = to_lower(address.host);
  return host == "127.0.0.1" || host == "::1" || host.empty() ? "localhost" : host;
}

/// A use, with what its SQL and its names tell of it.
struct Use {
  explicit Use(const PlannedUse& planned_use)
      : planned(planned_use), upstream(planned.upstream.begin(), planned.upstream.end()) {
    const DatabaseUse& use = planned.use;
    const db::Dialect dialect(planned.address);
    key = planned.address.session_key();
    if (!use.table.empty()) table = dialect.table(use.schema, use.table).sql;
    const std::vector<std::string> parts = dialect.words(table);
    if (!parts.empty()) bare_table = parts.back();
    words.insert(parts.begin(), parts.end());
    for (std::string& word : dialect.words(use.sql)) words.insert(std::move(word));
    if (use.kind == Kind::OpaqueSql) {
      may_do_anything = !std::ranges::all_of(dialect.split_script(use.sql), [&](const auto& sql) {
        const db::StatementKind kind = db::kind_of(dialect, sql);
        // Hive commits each statement by itself.
        if (address().product == db::Product::Hive) return kind == db::StatementKind::Select;
        return db::only_touches_rows(kind);
      });
    }
  }

  const db::Address& address() const { return planned.address; }
  Kind kind() const { return planned.use.kind; }
  bool on_sqlite() const { return address().driver == db::Driver::Sqlite; }
  bool runs_once() const { return planned.use.once; }
  bool reads() const { return kind() == Kind::Query || kind() == Kind::Lookup; }
  bool writes_rows() const { return !reads() && !runs_once(); }

  bool follows(const Use& other) const { return upstream.contains(other.planned.step); }
  /// Whether both could name one table. Schemas are not compared, since one may be implied.
  bool names_table_of(const Use& other) const {
    if (!table.empty() && !other.table.empty()) return bare_table == other.bare_table;
    return words.contains(other.bare_table) || other.words.contains(bare_table);
  }
  /// As `names_table_of`, where a step whose rows name the table could mean any.
  bool may_touch(const Use& writer) const {
    return writer.table.empty() || words.empty() || names_table_of(writer);
  }
  /// Whether reading waits for rows that another transaction has changed.
  bool reads_with_locks() const {
    const db::Product product = address().product;
    return product == db::Product::SqlServer || product == db::Product::Other ||
           words.contains("update") || words.contains("share");
  }
  /// Whether it may need a writer's rows, or wait for its locks. A query that starts with the run
  /// reads the table as it was, so it does neither.
  bool depends_on(const Use& writer) const {
    if (follows(writer)) return true;
    const bool reads_snapshot =
        kind() == Kind::Query && planned.upstream.empty() && !reads_with_locks();
    return !reads_snapshot && may_touch(writer);
  }
  bool shares_database_with(const Use& other) const {
    // The key holds the file's real path, which is slow to find again.
    if (on_sqlite() || other.on_sqlite()) return key == other.key;
    if (!same_server(address(), other.address())) return false;
    if (address().database == other.address().database) return true;
    // One MySQL session reaches all the server's databases.
    return address().product == db::Product::MySql &&
           (words.contains(to_lower(other.address().database)) ||
            other.words.contains(to_lower(address().database)));
  }

  const PlannedUse& planned;
  std::unordered_set<std::string_view> upstream;
  std::string key;
  std::string table;
  std::string bare_table;
  std::set<std::string> words;
  bool may_do_anything = false;
  bool survives = false;
};

class Planner {
 public:
  explicit Planner(const TransactionPlan& plan)
      : plan_(plan), uses_(plan.uses.begin(), plan.uses.end()) {
    for (Use& use : uses_) use.survives = survives(use);
    for (const Use& use : uses_) {
      if (!is_load(use) || !early_[use.key].empty()) continue;
      early_[use.key] = reason_to_commit_early(use);
    }
  }

  std::vector<Placement> place() {
    std::vector<Placement> placements;
    placements.reserve(uses_.size());
    for (const Use& use : uses_) placements.push_back(place(use));
    for (size_t index = 0; index < uses_.size(); ++index) plan_truncation(index, placements);
    return placements;
  }

 private:
  template <typename Test>
  bool any(const Test& test) const {
    return std::ranges::any_of(uses_, test);
  }

  static bool is_load(const Use& use) { return use.writes_rows() && !use.survives; }

  /// A step that writes rejected rows to a table that the run loads is a part of that load.
  bool survives(const Use& use) const {
    if (!use.planned.survives_failure || !use.writes_rows() || plan_.unique_connections) {
      return false;
    }
    return use.planned.leads_to_abort || !any([&](const Use& other) {
             const bool by_sql = use.table.empty() || other.table.empty();
             return other.writes_rows() && !other.planned.survives_failure &&
                    other.key == use.key &&
                    (by_sql ? use.names_table_of(other)
                            : equals_ignoring_case(use.table, other.table));
           });
  }

  std::string reason_to_commit_early(const Use& writer) const {
    if (plan_.mode == CommitMode::Kettle && !plan_.unique_connections) {
      return "the run was asked to commit as Kettle does";
    }
    if (!plan_.step_with_children.empty() && !plan_.unique_connections) {
      return message("the file that step \"{}\" runs could need its rows",
                     plan_.step_with_children);
    }
    for (const Use& other : uses_) {
      if (plan_.unique_connections || other.runs_once() || !other.shares_database_with(writer)) {
        continue;
      }
      if (other.may_do_anything) {
        return message("the SQL of step \"{}\" could wait on an open transaction",
                       other.planned.step);
      }
      if (other.key != writer.key && !other.survives && other.depends_on(writer)) {
        return message("step \"{}\" reaches the same database with other connection settings",
                       other.planned.step);
      }
    }
    return {};
  }

  Placement place(const Use& use) {
    if (use.reads()) return {.session = reader_shares(use) ? use.key : ""};
    if (plan_.unique_connections) return {.session = use.key, .commit = Commit::AtEnd};
    if (use.runs_once()) {
      return {.commit = Commit::ByItself, .reason = "it runs before any row flows"};
    }
    const std::string& early = early_[use.key];
    if (use.kind() == Kind::OpaqueSql && (use.may_do_anything || !early.empty())) {
      // On a connection of its own, so that what it sets stays with it. SQLite has one writer.
      return {use.on_sqlite() ? use.key : "", Commit::ByItself,
              use.may_do_anything ? "its SQL does more than read and change rows" : early};
    }
    if (use.survives) return place_survivor(use);
    return {use.key, early.empty() ? Commit::AtEnd : Commit::BySize, early};
  }

  Placement place_survivor(const Use& use) {
    const bool would_wait = early_[use.key].empty() && any([&](const Use& other) {
                              return is_load(other) && other.key == use.key &&
                                     (use.on_sqlite() || use.names_table_of(other));
                            });
    const std::string reason = "it records rejected rows or a failure";
    if (would_wait) return {use.key, Commit::AtEnd, reason, true};
    return {use.on_sqlite() ? use.key : use.key + " survivors", Commit::EachBatch, reason};
  }

  bool reader_shares(const Use& reader) const {
    return any([&](const Use& writer) {
      if (writer.key != reader.key || writer.reads()) return false;
      if (writer.runs_once()) return plan_.unique_connections;
      // On SQLite, a reader on another connection would keep the writer from committing.
      return reader.on_sqlite() || (!writer.survives && reader.depends_on(writer));
    });
  }

  void plan_truncation(size_t index, std::vector<Placement>& placements) const {
    const Use& use = uses_[index];
    Placement& placement = placements[index];
    if (use.kind() != Kind::Write || use.table.empty()) return;
    for (size_t at = 0; at < uses_.size(); ++at) {
      const Use& other = uses_[at];
      if (placements[at].session == placement.session) {
        placement.truncates |= other.planned.use.truncates && other.table == use.table;
      } else if (other.reads() && other.shares_database_with(use)) {
        placement.truncates_by_delete |= other.names_table_of(use);
      }
    }
  }

  const TransactionPlan& plan_;
  std::vector<Use> uses_;
  /// For each session key, why its writers cannot wait for the end; empty when they can.
  std::map<std::string, std::string> early_;
};

std::string_view what_happens(const Placement& placement) {
  if (placement.commit == Commit::BySize) return "commits by its commit size";
  if (placement.commit == Commit::ByItself) return "commits each statement by itself";
  return "keeps what it wrote when the run fails";
}

}  // namespace

std::vector<Placement> place_uses(const TransactionPlan& plan) { return Planner(plan).place(); }

bool same_server(const db::Address& left, const db::Address& right) {
  if (left.product != right.product) return false;
  if (left.driver == db::Driver::Sqlite) return left.session_key() == right.session_key();
  // An ODBC data source names its server among its options.
  if (left.host.empty() && left.options != right.options) return false;
  return host_of(left) == host_of(right) && left.port == right.port;
}

std::vector<Diagnostic> explain_commits(const TransactionPlan& plan) {
  const std::vector<Placement> placements = place_uses(plan);
  std::vector<Diagnostic> notes;
  for (size_t index = 0; index < placements.size(); ++index) {
    const Placement& placement = placements[index];
    if (placement.reason.empty()) continue;
    notes.push_back(
        {.severity = Severity::Note,
         .code = "commits_early",
         .message = message("this step {}, because {}", what_happens(placement), placement.reason),
         .location = plan.uses[index].location,
         .step = plan.uses[index].step});
  }
  return notes;
}

}  // namespace decant
