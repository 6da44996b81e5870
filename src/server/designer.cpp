#include "server/designer.h"

#include "documents/project_file.h"
#include "server/catalog.h"
#include "server/editing/drafts.h"
#include "server/editing/nodes.h"
#include "server/folder.h"
#include "server/page.h"

namespace decant::server {
namespace {

constexpr std::string_view kApi = "/api/";
// CodeMirror adds its styles as it runs.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "font-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

int status_of(const Error& error) {
  constexpr std::pair<std::string_view, int> kStatuses[] = {
      {"bad_request", 400}, {"unauthorized", 401},    {"forbidden", 403}, {"outside_folder", 403},
      {"not_found", 404},   {"changed_on_disk", 409}, {"exists", 409}};
  for (const auto& [code, status] : kStatuses) {
    if (code == error.code()) return status;
  }
  return 422;
}

Json describe_folder() {
  const auto file_json = [](const ListedFile& file) {
    return Json::object({{"path", file.path},
                         {"kind", file.is_job ? "job" : "transformation"},
                         {"unsaved", !newest_draft(file.path).empty()}});
  };
  return Json::object({{"path", std::filesystem::current_path().string()},
                       {"files", json_list(list_pipelines(), file_json)}});
}

Json project_connections() {
  return json_list(load_project(".").connections,
                   [](const graph::Connection& connection) { return Json(connection.name); });
}

}  // namespace

Json Designer::call(std::string_view name, const Node& request) {
  if (name == "catalog") return catalog();
  if (name == "folder") return describe_folder();
  if (name == "connections") return project_connections();
  if (name == "open") return editor_.open(request);
  if (name == "save") return editor_.save(request);
  if (name == "start") return tasks_.start(request, editor_);
  if (name == "news") return tasks_.news(request);
  if (name == "runs") return tasks_.runs();
  if (name == "create") {
    create_file(request);
  } else if (name == "draft") {
    editor_.keep_unsaved(request);
  } else if (name == "stop") {
    tasks_.stop(request);
  } else {
    throw Error("not_found", "the API has no call {}", quoted_value(name));
  }
  return {};
}

Response Designer::route(const Request& request) {
  Gate::check_site(request);
  if (request.path.starts_with(kApi)) {
    gate_.check_token(request);
    if (request.method != "POST") throw Error("bad_request", "every call of the API is a POST");
    const Node body = request.body.empty() ? Node() : parse_json(request.body);
    return {.body = call(request.path.substr(kApi.size()), body).text()};
  }
  if (gate_.take_launch(request)) {
    return {.status = 303, .headers = {{"Location", "/?token=" + gate_.token()}}};
  }
  if (auto file = page_file(request.path)) return std::move(*file);
  throw Error("not_found", "there is no such page")
      .help("open the address that `decant ui` printed");
}

Response Designer::answer(const Request& request) {
  Response response;
  try {
    response = route(request);
  } catch (const std::exception&) {
    const Error error = current_error();
    response.status = status_of(error);
    response.body = Json::object({{"error", Json::raw(error.diagnostic().to_json())}}).text();
  }
  response.headers.insert(response.headers.end(), {{"Content-Security-Policy", kContentPolicy},
                                                   {"X-Content-Type-Options", "nosniff"},
                                                   {"Referrer-Policy", "same-origin"},
                                                   {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace decant::server
