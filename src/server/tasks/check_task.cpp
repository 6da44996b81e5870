#include "check/file_check.h"
#include "server/folder.h"
#include "server/tasks/rows.h"
#include "server/tasks/work.h"

namespace decant::server {
namespace {

Json hop_json(const FileCheck::HopFields& hop) {
  return Json::object({{"from", hop.from}, {"to", hop.to}, {"fields", fields_json(*hop.fields)}});
}

/// Only those that the designer could open.
Json calls_json(const FileCheck& check) {
  std::vector<Json> calls;
  for (const FileCheck::Caller& caller : check.calls) {
    if (!caller.call.found || !is_inside_folder(caller.call.path)) continue;
    calls.push_back(
        Json::object({{"from", caller.entry}, {"path", inside_folder(caller.call.path)}}));
  }
  return calls;
}

/// Their values stay here, since any may be a secret.
Json variable_names(const Work& work) {
  const Variables variables = work.scope().variables();
  std::vector<std::string> names;
  for (const auto& [name, value] : variables.all()) {
    if (std::getenv(name.c_str()) == nullptr) names.push_back(name);
  }
  return names;
}

}  // namespace

Json check_task(const Work& work) {
  const FileCheck check = check_document(work.document, work.project);
  const auto problem_json = [](const Diagnostic& each) { return Json::raw(each.to_json()); };
  const auto name_of = [](const graph::Connection& each) { return Json(each.name); };
  return Json::object(
      {{"problems", json_list(check.problems, problem_json)},
       {"hops", json_list(check.hops, hop_json)},
       {"calls", calls_json(check)},
       {"variables", variable_names(work)},
       {"fileConnections", json_list(common_part(work.document).connections, name_of)},
       {"projectConnections", json_list(work.project.connections, name_of)}});
}

}  // namespace decant::server
