#include "entries/files/routes.h"

#include "sdk/named_cluster.h"

namespace decant {
namespace {

using Carry = std::function<void(const files::FileInfo&, const std::string&)>;

void declare_route(Routes::Route& route, Options& options) {
  options.text(route.from, "from")
      .xml("source_filefolder")
      .role(Role::Path)
      .required()
      .help("A file, or a folder whose files are meant.");
  options.text(route.to, "to")
      .xml("destination_filefolder")
      .role(Role::Path)
      .required()
      .help("A folder, or with `to_file` the new path.");
  options.text(route.matching, "matching")
      .xml("wildcard")
      .help("In a folder, a regular expression that a file's whole name must match.");
  options.text(route.from_cluster, "from_cluster")
      .xml("source_configuration_name")
      .help("The named Hadoop cluster that `from` is on.");
  options.text(route.to_cluster, "to_cluster")
      .xml("destination_configuration_name")
      .help("The one that `to` is on.");
}

/// Kettle's dialog writes "EMPTY_SOURCE_URL-0-" before a path that names no cluster.
void drop_dialog_mark(Text& path) {
  if (!path.raw.starts_with("EMPTY_SOURCE_URL-") && !path.raw.starts_with("EMPTY_DEST_URL-"))
    return;
  path.raw.erase(0, path.raw.find('-', path.raw.find('-') + 1) + 1);
}

struct Resolved {
  std::string from;
  std::string to;
  std::string matching;
};

std::vector<Resolved> resolve_routes(const Routes& routes, const FileWork& work) {
  std::vector<Routes::Route> written = routes.from_rows ? decltype(written)() : routes.listed;
  if (routes.from_rows) {
    for (const auto& row : work.rows(3)) written.push_back({row[0], row[1], row[2]});
  }
  std::vector<Resolved> resolved;
  for (const auto& [from, to, matching, from_cluster, to_cluster] : written) {
    if (from.empty() || to.empty()) {
      work.context().log().warn("a line without a source or a destination is skipped");
    } else {
      resolved.push_back({work.path(on_cluster(from, from_cluster, work.context())),
                          work.path(on_cluster(to, to_cluster, work.context())),
                          work.text(matching)});
    }
  }
  return resolved;
}

void follow(const Resolved& route, const Routes& routes, bool removes, Tally& tally,
            const Carry& carry) {
  const files::FileInfo source = files::existing_info(route.from);
  if (source.is_folder && routes.to_file) {
    throw Error("bad_option", "{} is a folder, but the destination is set to be a file",
                route.from);
  }
  files::require_folder(routes.to_file ? files::parent_of(route.to) : route.to,
                        routes.create_folder);
  if (!source.is_folder) {
    const auto target = files::find_info(route.to);
    const bool is_folder = target && target->is_folder;
    return carry(source, is_folder ? files::child_of(route.to, source.name()) : route.to);
  }
  const files::NameFilter filter(route.matching);
  const bool takes_folders = routes.subfolders && routes.empty_folders && route.matching.empty();
  for (const files::Found& item : files::walk(source.path, {routes.subfolders, !removes})) {
    if (item.is_folder ? !takes_folders : !filter.wants(item.name())) continue;
    const std::string to = files::child_of(route.to, routes.flatten ? item.name() : item.relative);
    tally.attempt([&] { carry(item, to); });
  }
}

}  // namespace

void declare_routes(Routes& routes, std::string_view empty_folders_tag, Options& options) {
  options.list(routes.listed, "files", declare_route).xml("fields/field").help("What goes where.");
  options.flag(routes.to_file, "to_file")
      .xml("destination_is_a_file")
      .help("Each `to` names a file, not a folder.");
  options.flag(routes.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Takes the files of the folders inside too.");
  options.flag(routes.empty_folders, "empty_folders")
      .xml(empty_folders_tag)
      .help("With `subfolders` and no pattern, takes the folders themselves too.");
  options.flag(routes.create_folder, "create_folder")
      .xml("create_destination_folder")
      .help("Creates the destination's folder if need be.");
  options.flag(routes.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes `from`, `to` and `matching` from the first fields of the result's rows.");
  options.flag(routes.add_to_result, "add_to_result")
      .xml("add_result_filesname")
      .help("Names the new files in the result.");
  options.after_kettle([&routes](const Node& /*entry*/) {
    for (Routes::Route& route : routes.listed) {
      drop_dialog_mark(route.from);
      drop_dialog_mark(route.to);
      drop_cluster_mark(route.from_cluster);
      drop_cluster_mark(route.to_cluster);
    }
  });
}

void follow_routes(const Routes& routes, bool removes, FileWork& work, Tally& tally,
                   const Carry& carry) {
  for (const Resolved& route : resolve_routes(routes, work)) {
    tally.attempt([&] { follow(route, routes, removes, tally, carry); });
  }
}

}  // namespace decant
