#include <algorithm>

#include "documents/error_settings.h"
#include "documents/kettle_clusters.h"
#include "documents/kettle_connection.h"
#include "documents/kettle_document.h"
#include "documents/logging.h"

namespace decant {
namespace {

int number_at(const Node& element, std::string_view path) {
  return static_cast<int>(parse_integer(element.text_at(path)).value_or(0));
}

graph::Position position_of(const Node& element) {
  return {number_at(element, "xloc"), number_at(element, "yloc")};
}

/// `info` is where the name and parameters are: <info> in a transformation, the root in a job.
void read_common(const Node& root, const Node& info, const std::string& file,
                 graph::Document& document) {
  document.name = info.text_at("name");
  if (document.name.empty()) document.name = file_stem(file);
  document.description = info.text_at("description");
  document.modified_user = info.text_at("modified_user");
  document.modified_date = info.text_at("modified_date");
  document.file = file;
  document.repository_folder = info.text_at("directory");
  document.kettle_behaviour = true;
  document.shared_objects_file = info.text_at("shared_objects_file");
  for (const Node* parameter : info.find_all("parameters/parameter")) {
    document.parameters.push_back({parameter->text_at("name"), parameter->text_at("default_value"),
                                   parameter->text_at("description")});
  }
  for (const Node* connection : root.find_all("connection")) {
    document.connections.push_back(read_kettle_connection(*connection, file));
  }
  for (graph::Connection& cluster : read_kettle_clusters(root, file)) {
    document.connections.push_back(std::move(cluster));
  }
  for (const Node* note : root.find_all("notepads/notepad")) {
    document.notes.push_back({note->text_at("note"), position_of(*note), number_at(*note, "width"),
                              number_at(*note, "heigth")});
  }
}

void refuse(graph::Document& document, const Node& where, std::string_view what,
            std::string_view step = {}) {
  document.problems.push_back(Error("unsupported_option", "decant does not support {}", what)
                                  .at({document.file, where.line})
                                  .step(step)
                                  .diagnostic());
}

void read_element(const Node& element, const std::string& file, graph::Element& result) {
  result.name = element.text_at("name");
  result.description = element.text_at("description");
  result.type = element.text_at("type");
  result.syntax = Syntax::Kettle;
  result.settings = element;
  result.location = {file, element.line};
}

graph::Step read_step(const Node& element, graph::Transformation& transformation) {
  graph::Step step;
  read_element(element, transformation.file, step);
  if (!element.text_at("copies").empty()) step.copies = element.text_at("copies");
  step.distribute = element.flag_at("distribute", true);
  step.drawn = element.flag_at("GUI/draw");
  if (const Node* gui = element.find("GUI")) step.position = position_of(*gui);

  const std::string partitioning = element.text_at("partitioning/method");
  if (!partitioning.empty() && !equals_ignoring_case(partitioning, "none")) {
    refuse(transformation, element, "partitioned steps", step.name);
  }
  if (!element.find_all("remotesteps/input/remotestep").empty() ||
      !element.find_all("remotesteps/output/remotestep").empty()) {
    refuse(transformation, element, "remote steps", step.name);
  }
  return step;
}

void read_error_handling(const Node& element, graph::Transformation& transformation) {
  const auto step_named = [&](std::string_view tag) {
    return std::ranges::find_if(transformation.steps, [&](const graph::Step& step) {
      return equals_ignoring_case(step.name, element.text_at(tag));
    });
  };
  const auto source = step_named("source_step");
  const auto none = transformation.steps.end();
  if (!element.flag_at("is_enabled") || source == none || step_named("target_step") == none) return;
  source->on_error = {.target = element.text_at("target_step")};
  for (const ErrorSetting& setting : kErrorSettings) {
    *source->on_error.*setting.member = element.text_at(setting.tag);
  }
}

graph::Transformation read_transformation(const Node& root, const std::string& file) {
  graph::Transformation transformation;
  const Node* found = root.find("info");
  const Node& info = found != nullptr ? *found : root;
  read_common(root, info, file, transformation);
  transformation.unique_connections = info.flag_at("unique_connections");
  transformation.logging = read_kettle_logging(info, false);
  for (const Node* step : root.find_all("step")) {
    transformation.steps.push_back(read_step(*step, transformation));
  }
  for (const Node* hop : root.find_all("order/hop")) {
    transformation.hops.push_back(
        {hop->text_at("from"), hop->text_at("to"), hop->flag_at("enabled", true)});
  }
  for (const Node* handling : root.find_all("step_error_handling/error")) {
    read_error_handling(*handling, transformation);
  }
  return transformation;
}

graph::Job read_job(const Node& root, const std::string& file) {
  graph::Job job;
  read_common(root, root, file, job);
  job.logging = read_kettle_logging(root, true);
  for (const Node* element : root.find_all("entries/entry")) {
    graph::Entry& entry = job.entries.emplace_back();
    read_element(*element, file, entry);
    entry.number = number_at(*element, "nr");
    entry.parallel = element->flag_at("parallel");
    entry.position = position_of(*element);
  }
  for (const Node* hop : root.find_all("hops/hop")) {
    const graph::Follow follow = hop->flag_at("unconditional")      ? graph::Follow::Always
                                 : hop->flag_at("evaluation", true) ? graph::Follow::OnSuccess
                                                                    : graph::Follow::OnFailure;
    job.hops.push_back({hop->text_at("from"), number_at(*hop, "from_nr"), hop->text_at("to"),
                        number_at(*hop, "to_nr"), follow, hop->flag_at("enabled", true)});
  }
  return job;
}

}  // namespace

AnyDocument read_kettle_document(const Node& root, const std::string& file) {
  if (equals_ignoring_case(root.name, "transformation")) return read_transformation(root, file);
  if (equals_ignoring_case(root.name, "job")) return read_job(root, file);
  throw Error("not_a_pipeline", "this is no Kettle transformation or job: it starts with <{}>",
              root.name)
      .at({file, root.line});
}

}  // namespace decant
