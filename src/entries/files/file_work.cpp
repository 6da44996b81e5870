#include "entries/files/file_work.h"

#include "base/cancellation.h"
#include "entries/result_rows.h"
#include "graph/document.h"
#include "options/members.h"
#include "sdk/doubtful_files.h"
#include "sdk/guarded_text.h"
#include "sdk/unset_variables.h"
#include "values/calendar.h"

namespace decant {
namespace {

constexpr std::string_view kListedPatternTag = "filemask";

void check_paths_and_patterns(const Options& options, const Scope& scope) {
  for (const auto& each : options.all()) {
    const Option::Facts& option = each->facts();
    if (option.kind == Option::Kind::List) {
      for (size_t i = 0; i < option.list.size(); ++i) {
        check_paths_and_patterns(item_options(option, i), scope);
      }
    } else if (option.role == Role::Path || option.role == Role::Folder) {
      files::file_system_of(scope.local_path(scope.resolve(text_member(option))));
    } else if (option.key.ends_with("matching") || option.key == "except") {
      const std::string pattern = scope.resolve(text_member(option));
      const bool is_forgiven = option.xml == kListedPatternTag && scope.conventions().kettle;
      if (is_forgiven || pattern.find("${") != std::string::npos) continue;
      std::ignore = files::NameFilter(pattern);
    }
  }
}

}  // namespace

FileWork::FileWork(EntryContext& context, Result& result, bool removes)
    : context_(context), result_(result), removes_(removes), mover_(context.stop()) {}

FileWork::~FileWork() {
  std::erase_if(result_.files,
                [&](const ResultFile& file) { return dropped_.contains(file.path); });
  result_.add_files(added_);
}

std::string FileWork::text(const Text& text) const {
  return removes_ ? resolve_guarded(text, context_) : resolve_every_variable(text, context_);
}

std::string FileWork::path(const Text& written) const {
  const std::string resolved = text(written);
  if (trim(resolved).empty()) throw Error("missing_option", "a file or folder has no name");
  std::string path = context_.local_path(resolved);
  if (removes_ && resolved != written.raw) refuse_doubtful(path);
  return path;
}

std::string FileWork::folder(const Text& text, bool create) const {
  std::string found = path(text);
  files::require_folder(found, create);
  return found;
}

TextRows FileWork::rows(size_t width) const {
  TextRows texts = first_texts(result_, width, context_.conventions());
  for (size_t row = 0; removes_ && row < texts.size(); ++row) {
    refuse_doubtful_within(context_.local_path(context_.resolve(texts[row].front())));
  }
  return texts;
}

TextRows FileWork::rows(const std::vector<std::string>& fields) const {
  return named_texts(result_, fields, context_.conventions());
}

void FileWork::add_to_result(const std::string& path) {
  const auto found = files::find_info(path);
  added_.push_back({.path = found ? found->path : path,
                    .origin = context_.name(),
                    .parent = context_.document().name,
                    .added = now()});
}

void FileWork::drop_from_result(const std::string& path) { dropped_.insert(path); }

void FileWork::move(const std::string& from, const std::string& to) {
  mover_.move(from, to);
  context_.log().detailed(message("Moved {} to {}", from, to));
}

void FileWork::copy(const std::string& from, const std::string& to) const {
  files::copy_file(from, to, context_.stop());
  context_.log().detailed(message("Copied {} to {}", from, to));
}

void FileWork::remove(const std::string& path) const {
  throw_if_stopped(context_.stop());
  if (files::delete_file(path)) context_.log().detailed("Deleted " + path);
}

void dispose_of(const std::string& path, Afterwards what, const std::string& folder,
                FileWork& work) {
  if (what == Afterwards::Delete) work.remove(path);
  if (what == Afterwards::Move) work.move(path, files::child_of(folder, files::name_of(path)));
}

void declare_files_at(FilesAt& place, Options& options) {
  options.text(place.path, "path")
      .xml("name")
      .role(Role::Path)
      .required()
      .help("A file or a folder.");
  options.text(place.matching, "matching")
      .xml(kListedPatternTag)
      .help("In a folder, a regular expression that a file's whole name must match.");
}

std::vector<files::Found> listed_files(const files::FileInfo& place, const std::string& matching,
                                       bool subfolders, const Scope& scope) {
  try {
    return files::files_at(place, matching, {.subfolders = subfolders, .follows_links = false});
  } catch (const Error& error) {
    if (error.code() != "bad_pattern" || !scope.conventions().kettle) throw;
    scope.log().warn(message("{}; it matches nothing, as in Kettle", error.what()));
    return {};
  }
}

std::vector<FilesAt> listed_or_from_rows(const std::vector<FilesAt>& listed, bool from_rows,
                                         const FileWork& work) {
  if (!from_rows) return listed;
  std::vector<FilesAt> places;
  for (const auto& row : work.rows(2)) places.push_back({row[0], row[1]});
  return places;
}

void describe_file_entry(EntryType& entry, std::string_view family) {
  entry.family = family;
  entry.check = [declare = entry.declare_options](const void* values, const Scope& scope) {
    Options options;
    declare(const_cast<void*>(values), options);
    check_paths_and_patterns(options, scope);
    return std::vector<Call>();
  };
}

}  // namespace decant
