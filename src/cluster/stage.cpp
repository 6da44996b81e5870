#include "cluster/stage.h"

namespace decant {

void transfer(Wire& wire, Node& node) {
  wire(node.name, node.text, node.kind, node.children, node.line);
}

void transfer(Wire& wire, PlannedHop& hop) { wire(hop.from, hop.to, hop.is_target, hop.is_info); }

void transfer(Wire& wire, Counts& rows) {
  wire(rows.read, rows.written, rows.input, rows.output, rows.updated, rows.deleted, rows.rejected);
}

namespace graph {

void transfer(Wire& wire, PathMap& map) { wire(map.from, map.to); }

}  // namespace graph

namespace cluster {

void transfer(Wire& wire, TaskStep& each) {
  graph::Step& step = each.step;
  wire(step.name, step.type, step.syntax, step.settings, step.location);
  wire(each.role, each.is_tapped, each.fields, each.routing, each.keys, each.buckets, each.bounds,
       each.sample_every, each.total_rows, each.attempts, each.extension, each.settled);
}

void transfer(Wire& wire, Stage& stage) {
  TaskSurroundings& around = stage.around;
  graph::Project& project = around.project;
  wire(around.name, around.file, around.kettle_behaviour, around.step_names, around.variables,
       around.working_folder, around.hadoop, around.environment, around.memory, around.batch_rows);
  wire(project.zone, project.locale, project.charset, project.line_end, project.path_maps);
  wire(stage.steps, stage.hops);
}

void transfer(Wire& wire, Task& task) { wire(task.number, task.part); }

void transfer(Wire& wire, StepReport& step) {
  wire(step.counts, step.bytes, step.bucket_rows, step.fields, step.file, step.file_size,
       step.receipt);
  wire(step.keys.ascends, step.keys.first, step.keys.last, step.keys.samples);
}

void transfer(Wire& wire, TaskReport& report) {
  wire(report.failure, report.steps, report.result_files, report.warnings);
}

size_t Stage::add(TaskStep step, std::optional<size_t> from, PlannedHop hop) {
  if (from) {
    hop.from = *from;
    hop.to = steps.size();
    hops.push_back(hop);
  }
  steps.push_back(std::move(step));
  return steps.size() - 1;
}

}  // namespace cluster
}  // namespace decant
