#include "server/tasks/worker.h"

#include <mutex>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "db/credentials.h"
#include "documents/kettle_settings.h"
#include "documents/project_file.h"
#include "documents/yaml.h"
#include "documents/yaml_document.h"
#include "server/editing/source.h"
#include "server/tasks/work.h"

namespace decant::server {
namespace {

constexpr std::pair<std::string_view, Json (*)(const Work&)> kTasks[] = {
    {"check", check_task},   {"preview", preview_task}, {"run", run_task},
    {"tables", tables_task}, {"columns", columns_task}, {"rows", table_rows_task},
    {"ddl", ddl_task},       {"execute", execute_task}, {"browse", browse_task},
    {"sample", sample_task}, {"fields", fields_task},
};

void load(Work& work) {
  const std::string& file = work.text("file");
  work.project = load_project(file.empty() ? "." : file);
  for (const Node& parameter : member(work.request, "parameters").children) {
    work.project.set_parameter(parameter.name, parameter.text);
  }
  if (is_project_file(file)) {
    const Node root = read_yaml_text(work.text("text"), file);
    work.project.connections.clear();
    for (const Node& entry : member(root, "connections").children) {
      work.project.connections.push_back(read_yaml_connection(entry, file));
    }
  } else if (!file.empty()) {
    work.document = with_shared_connections(parse_document(work.text("text"), file), work.project);
  }
}

/// Rows and logs may show a variable, whether or not a connection is made with it.
void remember_passwords_in_urls(const Work& work) {
  const auto remember = [](const std::string& value) {
    for (const std::string& each : db::strip_passwords(value).passwords) remember_secret(each);
  };
  for (const auto& [name, value] : work.project.variables.all()) remember(value);
  for (const graph::Parameter& each : common_part(work.document).parameters) {
    remember(each.default_value);
  }
}

Json result_of(Work& work) {
  for (const auto& [kind, task] : kTasks) {
    if (kind != work.text("kind")) continue;
    load(work);
    if (kind == "preview" || kind == "run") remember_passwords_in_urls(work);
    return task(work);
  }
  throw Error("bad_request", "there is no task {}", quoted_value(work.text("kind")));
}

}  // namespace

Surrounded<> Work::scope() const {
  const auto kind = std::holds_alternative<graph::Job>(document) ? DocumentKind::Job
                                                                 : DocumentKind::Transformation;
  const graph::Document& common = common_part(document);
  Surroundings surroundings =
      common.file.empty()
          ? Surroundings{&project, &common, "", project.variables.over_environment(),
                         conventions_of(common, project, project.variables)}
          : enter(common, kind, project, project.variables, project.parameters);
  surroundings.stop = stop;
  return Surrounded(std::move(surroundings));
}

bool do_task(const std::string& request, const Log::Sink& print, const Log::Sink& log,
             std::stop_token stop) {
  std::mutex printing;
  Work work{.log = log, .stop = std::move(stop)};
  work.tell = [&](std::string_view event, const Json& value) {
    const std::scoped_lock lock(printing);
    print(Json::object({{"event", event}, {"value", value}}).text() + "\n");
  };
  try {
    work.request = parse_json(request);
    work.tell("result", result_of(work));
    return true;
  } catch (const Cancelled&) {
    return false;
  } catch (const std::exception&) {
    work.tell("failure", Json::raw(current_error().diagnostic().to_json()));
    return false;
  }
}

}  // namespace decant::server
