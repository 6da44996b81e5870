#include "copy/files/position_file.h"

#include "copy/files/stored_table.h"
#include "files/paths.h"
#include "files/volume.h"

namespace decant::copy {
namespace {

std::string path_of(const FilePlace& place, const std::string& key) {
  return place.record(checksum(key) + ".position");
}

/// The revision and the text follow, each from a new line.
std::string heading(const std::string& key) {
  return message("decant position 1\n{}\n", json_string(key));
}

std::vector<std::string> position_paths(const FilePlace& place) {
  const std::string start = place.record("");
  // The records of a table "a.b" start as those of "a" do, but are longer.
  const size_t length = path_of(place, "").size();
  const std::string folder = files::parent_of(start);
  const files::Volume& volume = files::volume_of(folder);
  std::vector<std::string> paths;
  if (!volume.exists(folder)) return paths;
  for (const files::FileInfo& entry : volume.entries(folder)) {
    std::string path = files::child_of(folder, entry.name());
    if (path.size() == length && path.starts_with(start) && path.ends_with(".position"))
      paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace

state::StoredPosition read_position(const FilePlace& place, const std::string& key) {
  const std::string path = path_of(place, key);
  const files::Volume& volume = files::volume_of(path);
  if (!volume.info(path)) return {key};
  const std::string text = volume.read_whole(path);
  const std::string start = heading(key);
  const size_t end = text.find('\n', start.size());
  if (text.starts_with(start) && end != std::string::npos) {
    if (const auto revision = parse_integer(text.substr(start.size(), end - start.size()))) {
      return {key, *revision, text.substr(end + 1)};
    }
  }
  throw Error("bad_record", "cannot understand the position in {}", path)
      .at({path})
      .help("if a newer version of decant wrote it, use that one");
}

std::vector<std::string> read_other_positions(const FilePlace& place, const std::string& key) {
  constexpr int kLinesBeforeText = 3;
  std::vector<std::string> texts;
  for (const std::string& path : position_paths(place)) {
    if (path == path_of(place, key)) continue;
    std::string& text = texts.emplace_back(files::volume_of(path).read_whole(path));
    for (int line = 0; line < kLinesBeforeText; ++line) text.erase(0, text.find('\n') + 1);
  }
  return texts;
}

void check_unmoved(const FilePlace& place, const state::StoredPosition& read) {
  if (read_position(place, read.key).revision == read.revision) return;
  throw Error("concurrent_run", "another run has written {} since this one began", place.data())
      .help("run it again");
}

void stage_position(const FilePlace& place, const state::StoredPosition& read,
                    const std::string& text, files::Staging& staging) {
  stage_text(path_of(place, read.key),
             message("{}{}\n{}", heading(read.key), read.revision + 1, text), staging);
}

void forget_positions(const FilePlace& place, const std::optional<state::StoredPosition>& kept,
                      files::Staging& staging) {
  for (const std::string& path : position_paths(place)) {
    if (!kept || path != path_of(place, kept->key)) staging.remove(path);
  }
}

void stage_text(const std::string& path, std::string_view text, files::Staging& staging) {
  const auto sink = staging.open(path, files::Staging::Mode::Replace, false);
  sink->write(text);
  sink->close();
}

}  // namespace decant::copy
