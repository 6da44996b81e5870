#include "server/editing/editor.h"

#include <utility>

#include "base/file_text.h"
#include "documents/project_file.h"
#include "server/editing/drafts.h"
#include "server/editing/drawing.h"
#include "server/editing/patch.h"
#include "server/folder.h"

namespace decant::server {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNoFile = "none";

std::string pipeline_path(const std::string& given) {
  std::string path = inside_folder(given);
  const std::string lower = to_lower(path);
  if (syntax_of(path) == Syntax::Yaml || lower.ends_with(".ktr") || lower.ends_with(".kjb")) {
    return path;
  }
  throw Error("not_a_pipeline", "{} is not a .ktr, .kjb or .yaml file", path);
}

std::string revision_on_disk(const std::string& path) {
  return fs::exists(path) ? revision_of(read_whole_file(path)) : kNoFile;
}

/// A folder without a decant.yaml gets one with its first connection.
std::string bytes_to_open(const std::string& path) {
  if (!is_project_file(path) || fs::exists(path)) return read_whole_file(path);
  const std::string above = find_project_file(".");
  if (above.empty()) return "decant: 1\n";
  throw Error("outside_folder", "the project's connections are in {}", above)
      .help("to change them, start `decant ui` in that folder");
}

std::string empty_pipeline(const std::string& path, bool is_job) {
  if (syntax_of(path) == Syntax::Yaml) {
    return is_job ? "decant: 1\nentries:\n  - name: Start\n    start:\n    at: [80, 160]\n"
                  : "decant: 1\nsteps: []\n";
  }
  graph::Transformation transformation;
  transformation.name = file_stem(path);
  if (!is_job) return document_text(transformation, Syntax::Kettle);
  graph::Job job;
  job.name = transformation.name;
  job.entries.push_back({{.name = "Start", .type = "start", .position = {{80, 160}}}});
  return document_text(job, Syntax::Kettle);
}

}  // namespace

std::string Editor::remember(const std::string& path, std::string bytes) {
  std::string key = revision_of(path + '\n' + bytes);
  if (bases_.contains(key)) return key;
  Source source(path, std::move(bytes));
  Node drawing = drawing_of(source);
  // Numbered by the file and not by a draft, so that a copied step means the same after a restart.
  Passwords passwords;
  std::ignore = passwords.conceal(drawing);
  bases_[key] =
      std::make_unique<Base>(Base{std::move(source), std::move(drawing), std::move(passwords)});
  return key;
}

Editor::Base& Editor::base_of(const Node& edit) {
  const auto found = bases_.find(text_of(edit, "base"));
  if (found != bases_.end() && found->second->source.path() == text_of(edit, "path")) {
    return *found->second;
  }
  throw Error("bad_request", "{} is not open", text_of(edit, "path")).help("reload the page");
}

std::string Editor::patched(const Node& edit) {
  const Base& base = base_of(edit);
  const Node after = base.passwords.reveal(member(edit, "drawing"));
  if (text_of(after, "kind") != text_of(base.drawing, "kind")) {
    throw Error("bad_request", "this is no drawing of {}", base.source.path());
  }
  const auto patch = base.source.syntax() == Syntax::Yaml ? patch_yaml : patch_kettle;
  return patch(base.source, base.drawing, after);
}

Json Editor::open(const Node& request) {
  const std::scoped_lock lock(mutex_);
  const std::string path = pipeline_path(text_of(request, "path"));
  replace_draft(text_of(request, "discard"), "");
  const std::string tab = std::to_string(++tabs_);
  std::optional<Draft> draft;
  if (const std::string name = newest_draft(path); !name.empty() && !is_true(request, "saved")) {
    draft = read_draft(name);
    drafts_by_tab_[tab] = name;
  }
  const std::string bytes = draft ? draft->base : bytes_to_open(path);
  const std::string key = remember(path, bytes);
  Base& base = *bases_[key];
  const std::string revision = draft              ? draft->revision
                               : fs::exists(path) ? revision_of(bytes)
                                                  : kNoFile;
  return Json::object({{"path", path},
                       {"syntax", base.source.syntax() == Syntax::Yaml ? "yaml" : "kettle"},
                       {"base", key},
                       {"tab", tab},
                       {"revision", revision},
                       {"unsaved", draft.has_value()},
                       {"drawing", base.passwords.conceal(draft ? draft->drawing : base.drawing)}});
}

Json Editor::save(const Node& edit) {
  const std::scoped_lock lock(mutex_);
  const std::string path = pipeline_path(text_of(edit, "path"));
  const std::string bytes = base_of(edit).source.encode(patched(edit));
  std::ignore = drawing_of(Source(path, bytes));  // never save what could not be opened again
  if (has(edit, "as")) {
    const std::string copy = pipeline_path(text_of(edit, "as"));
    if (syntax_of(copy) != syntax_of(path)) {
      throw Error("bad_name", "a copy keeps the format of its original")
          .help("`decant convert` changes the format");
    }
    write_new_file(copy, bytes);
  } else {
    const auto refuse_if_changed = [&] {
      if (revision_on_disk(path) == text_of(edit, "revision")) return;
      throw Error("changed_on_disk", "{} has changed on disk since it was opened", path);
    };
    refuse_if_changed();
    if (revision_of(bytes) != text_of(edit, "revision")) {
      write_atomically(path, bytes, refuse_if_changed);
    }
  }
  replace_draft(text_of(edit, "tab"), "");
  return Json::object({{"revision", revision_of(bytes)}});
}

void Editor::keep_unsaved(const Node& edit) {
  const std::scoped_lock lock(mutex_);
  const Base& base = base_of(edit);
  const std::string& tab = text_of(edit, "tab");
  if (member(edit, "drawing").kind == Node::Kind::Null) return replace_draft(tab, "");
  const Draft draft{base.source.bytes(), text_of(edit, "revision"),
                    base.passwords.reveal(member(edit, "drawing"))};
  replace_draft(tab, keep_draft(base.source.path(), draft));
}

void Editor::replace_draft(const std::string& tab, const std::string& name) {
  const std::string old = std::exchange(drafts_by_tab_[tab], name);
  if (old != name) drop_draft(old);
  if (name.empty()) drafts_by_tab_.erase(tab);
}

std::string Editor::edited_text(const Node& edit) {
  const std::scoped_lock lock(mutex_);
  return patched(edit);
}

Node Editor::revealed(const Node& edit, Node value) {
  const std::scoped_lock lock(mutex_);
  return base_of(edit).passwords.reveal(std::move(value));
}

void create_file(const Node& request) {
  if (has(request, "text")) {
    return write_new_file(inside_folder(text_of(request, "path")), text_of(request, "text"));
  }
  const std::string path = pipeline_path(text_of(request, "path"));
  if (is_project_file(path))
    throw Error("bad_name", "decant.yaml is the name of a project's settings");
  write_new_file(path, empty_pipeline(path, text_of(request, "kind") == "job"));
}

}  // namespace decant::server
