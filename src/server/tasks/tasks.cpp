#include "server/tasks/tasks.h"

#include <filesystem>

#include "copy/place.h"
#include "documents/project_file.h"
#include "documents/yaml.h"
#include "server/editing/editor.h"
#include "server/editing/nodes.h"
#include "server/tasks/child.h"

namespace decant::server {
namespace {

constexpr int64_t kEndedTasksKept = 32;

struct Command {
  std::vector<std::string> words;
  std::string input;
};

/// The copy goes in by standard input, since a URL in it may hold a password.
Command copy_command(const Node& request) {
  Node spec = named("copy", member(request, "spec"));
  const graph::Project project = load_project(".");
  for (const char* end : {"source", "target"}) {
    const std::string folder = std::filesystem::current_path();
    put(spec, Node::scalar(end, copy::anchored(text_of(spec, end), folder, project)));
  }
  Node root = record({{"decant", "1"}});
  root.add(std::move(spec));
  Command command{{"copy", "--spec=/dev/stdin", "--report=/dev/stdout"}, write_yaml_text(root)};
  if (has(request, "save")) command.words.push_back("--save=" + text_of(request, "save"));
  if (is_true(request, "saveOnly")) command.words.emplace_back("--no-run");
  return command;
}

Command saved_command(const Node& request) {
  Command command{{"saved"}};
  // The run of a Sqoop job has no report.
  if (!is_true(request, "isSqoop")) command.words.emplace_back("--json");
  if (has(request, "to")) command.words.push_back("--to=" + text_of(request, "to"));
  if (has(request, "table")) command.words.push_back("--table=" + text_of(request, "table"));
  command.words.insert(command.words.end(), {"--", text_of(request, "verb")});
  if (has(request, "name")) command.words.push_back(text_of(request, "name"));
  return command;
}

Command worker_command(Node request, Editor& editor) {
  const Node edit = member(request, "edit");
  for (const char* key : {"edit", "file", "text"}) erase(request, key);
  if (edit.kind != Node::Kind::Null) {
    request = editor.revealed(edit, std::move(request));
    request.add_at("file", text_of(edit, "path"));
    request.add_at("text", editor.edited_text(edit));
  }
  return {{"ui", "--task"}, Json(request).text()};
}

bool writes(const std::string& kind) {
  return kind == "run" || kind == "copy" || kind == "saved" || kind == "execute";
}

}  // namespace

Tasks::~Tasks() {
  for (const auto& [id, task] : tasks_) task.child->stop(writes(task.kind));
}

Json Tasks::start(const Node& request, Editor& editor) {
  const std::string& kind = text_of(request, "kind");
  Command command = kind == "copy"    ? copy_command(request)
                    : kind == "saved" ? saved_command(request)
                                      : worker_command(request, editor);
  const auto child = std::make_shared<Child>(command.words, std::move(command.input));
  const std::scoped_lock lock(mutex_);
  tasks_[++last_id_] = {child, kind, text_of(member(request, "edit"), "path")};
  std::erase_if(tasks_, [&](const auto& each) {
    const int64_t kept = writes(each.second.kind) ? 32 * kEndedTasksKept : kEndedTasksKept;
    return each.first + kept < last_id_ && each.second.child->has_ended();
  });
  return Json::object({{"id", last_id_}});
}

Tasks::Task Tasks::find(const Node& request) {
  const std::scoped_lock lock(mutex_);
  const auto found = tasks_.find(parse_integer(text_of(request, "id")).value_or(0));
  if (found == tasks_.end()) throw Error("not_found", "there is no such task");
  return found->second;
}

Json Tasks::news(const Node& request) {
  return find(request).child->news(parse_integer(text_of(request, "seen")).value_or(0));
}

void Tasks::stop(const Node& request) {
  const Task task = find(request);
  task.child->stop(writes(task.kind));
}

Json Tasks::runs() {
  const std::scoped_lock lock(mutex_);
  std::vector<Json> runs;
  for (const auto& [id, task] : tasks_) {
    if (task.kind != "run" || task.child->has_ended()) continue;
    runs.push_back(Json::object({{"id", id}, {"path", task.path}}));
  }
  return runs;
}

}  // namespace decant::server
