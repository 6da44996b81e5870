#pragma once

#include "base/wire.h"
#include "engine/plan.h"
#include "files/hdfs/settings.h"
#include "graph/project.h"
#include "sdk/result.h"

// What the driver tells a task, and what the task answers.

namespace decant::cluster {

/// One step of a task. Most of the roles are a piece of the `step` that they are made for.
struct TaskStep {
  enum class Role {
    Own,            ///< The step itself.
    Input,          ///< Gives the rows that `step` gave elsewhere.
    Output,         ///< Takes rows for `step`, and makes frames of them.
    ReadPart,       ///< A source, reading the task's part.
    WritePart,      ///< A file output, writing the attempt's file.
    Number,         ///< Adds each row's position.
    BeforeShuffle,  ///< As in Partitioning.
    AfterShuffle,
    Reorder,   ///< Sorts by the positions, and drops them.
    Survey,    ///< Looks at the keys, and keeps no row.
    CopyPart,  ///< A part of a table that is being copied.
  };
  /// How an Output chooses buckets.
  enum class Routing {
    None,
    Pieces,  ///< One after another, each as much as the driver fetches at once.
    Hash,
    Range,
  };
  /// Which keys an Output or a Survey goes by.
  enum class Keys { Left, Right, Position };

  graph::Step step;
  Role role = Role::Own;
  /// Its rows go to a capture too, on the channel of its number.
  bool is_tapped = false;

  /// Input: the fields, as FrameCodec spells them.
  std::string fields;
  Routing routing = Routing::None;
  Keys keys = Keys::Left;
  size_t buckets = 1;
  /// Range: the least key of each bucket but the first.
  std::vector<std::string> bounds;
  /// Survey: the rows for each sample.
  uint64_t sample_every = 1;
  /// For Keys::Position: the rows in all tasks.
  uint64_t total_rows = 0;
  /// WritePart.
  std::string attempts;
  std::string extension;
  std::string settled;
};

/// All that a task takes over from the driver's run.
struct TaskSurroundings {
  std::string name;
  std::string file;
  bool kettle_behaviour = false;
  /// Every step of the transformation, since options may name any.
  std::vector<std::string> step_names;
  /// Only the zone, the locale, the character set, the line end and the path maps.
  graph::Project project;
  Variables::Map variables;
  std::string working_folder;
  files::hdfs::Properties hadoop;
  std::map<std::string, std::string> environment;
  size_t memory = 0;
  size_t batch_rows = 0;
};

/// Steps that run together in each of some tasks. The Inputs are numbered in their order.
struct Stage {
  TaskSurroundings around;
  /// Each after those that feed it.
  std::vector<TaskStep> steps;
  std::vector<PlannedHop> hops;

  /// Appends a step, with a hop from an earlier one if that is given, and returns its number.
  size_t add(TaskStep step, std::optional<size_t> from = {}, PlannedHop hop = {});
};

struct Task {
  size_t number = 0;
  /// For ReadPart and CopyPart.
  std::string part;
};

struct KeySurvey {
  /// Whether no key is less than the one before.
  bool ascends = true;
  std::string first;
  std::string last;
  std::vector<std::string> samples;
};

/// What one TaskStep did in one task.
struct StepReport {
  Counts counts;
  /// Of its frames.
  uint64_t bytes = 0;
  std::vector<uint64_t> bucket_rows;
  std::string fields;
  KeySurvey keys;
  /// WritePart.
  std::string file;
  int64_t file_size = 0;
  /// What a WritePart needs, or a CopyPart's receipt.
  std::string receipt;
};

struct TaskReport {
  std::optional<Diagnostic> failure;
  std::vector<StepReport> steps;
  /// Each with the name of its step.
  std::vector<std::pair<std::string, std::string>> result_files;
  std::vector<std::pair<std::string, std::string>> warnings;
};

/// Whether PostgreSQL's or MySQL's client library obeys the environment variable.
inline bool is_client_setting(std::string_view name) {
  return name.starts_with("PG") || name.starts_with("MYSQL_");
}

void transfer(Wire& wire, Stage& stage);
void transfer(Wire& wire, Task& task);
void transfer(Wire& wire, TaskReport& report);

}  // namespace decant::cluster
