#include "entries/files/file_work.h"
#include "entries/services/sftp_options.h"
#include "sdk/doubtful_files.h"

namespace decant {
namespace {

constexpr Choice kAfterwards[] = {{Afterwards::Keep, "keep", "nothing"},
                                  {Afterwards::Delete, "delete", "delete"},
                                  {Afterwards::Move, "move", "move"}};

struct PutOptions {
  SftpOptions sftp;
  Text source;
  Text matching;
  bool from_rows = false;
  bool from_result = false;
  bool create_remote_folder = false;
  bool may_be_empty = false;
  Afterwards afterwards = Afterwards::Keep;
  Text move_to;
  bool create_move_to = true;
  bool add_to_result = false;
};

void declare(PutOptions& put, Options& options) {
  declare_sftp(put.sftp, options);
  options.text(put.source, "from")
      .xml("localdirectory")
      .role(Role::Path)
      .help("A file, or a folder whose files are meant.");
  options.text(put.matching, "matching")
      .xml("wildcard")
      .help("In a folder, a regular expression that a file's whole name must match.");
  options.flag(put.from_rows, "from_rows")
      .xml("copyprevious")
      .help("Sends the paths in the first field of the result's rows instead.");
  options.flag(put.from_result, "from_result_files")
      .xml("copypreviousfiles")
      .help("Sends the files that the result names instead.");
  options.flag(put.create_remote_folder, "create_remote_folder")
      .xml("createRemoteFolder")
      .help("Creates the folder on the server if need be.");
  options.flag(put.may_be_empty, "success_without_files")
      .xml("successWhenNoFile")
      .help("Succeeds even when there is nothing to send.");
  options.choice(put.afterwards, "afterwards", kAfterwards)
      .xml("aftersftpput")
      .forgiving()
      .help("What becomes of a file once the server has it.");
  options.text(put.move_to, "move_to")
      .xml("destinationfolder")
      .role(Role::Folder)
      .help("The folder that it moves to.");
  options.flag(put.create_move_to, "create_move_to")
      .xml("createdestinationfolder")
      .help("Creates that folder if need be.");
  options.flag(put.add_to_result, "add_to_result")
      .xml("addFilenameResut")
      .help("Names the files that were sent and kept in the result.");
  options.passes_over("remove");
  options.after_kettle([&put](const Node& entry) {
    if (entry.flag_at("remove") && put.afterwards == Afterwards::Keep) {
      put.afterwards = Afterwards::Delete;
    }
  });
}

std::vector<files::FileInfo> files_of_result(const PutOptions& options, const Result& result,
                                             const FileWork& work) {
  std::vector<files::FileInfo> found;
  if (options.from_rows) {
    for (const auto& row : work.rows(1)) {
      if (!row[0].empty()) found.push_back(files::existing_info(work.context().local_path(row[0])));
    }
  }
  if (options.from_result) {
    for (const ResultFile& file : result.files) {
      if (options.afterwards != Afterwards::Keep) refuse_doubtful(file.path);
      found.push_back(files::existing_info(file.path));
    }
  }
  return found;
}

std::vector<files::FileInfo> files_of_folder(const PutOptions& options, const FileWork& work) {
  const files::FileInfo source = files::existing_info(work.path(options.source));
  const auto found = files::files_at(source, work.text(options.matching), {});
  // Kettle minds only a folder without any file.
  const bool is_content = options.may_be_empty || (work.context().conventions().kettle &&
                                                   !files::files_at(source, "", {}).empty());
  if (found.empty() && !is_content) {
    throw Error("missing_file", "{} holds no file to send", source.path)
        .help("if that may be, set `success_without_files`");
  }
  return {found.begin(), found.end()};
}

void run(const PutOptions& options, EntryContext& context, Result& result) {
  const bool removes = options.afterwards != Afterwards::Keep;
  FileWork work(context, result, removes);
  const auto chosen = options.from_rows || options.from_result
                          ? files_of_result(options, result, work)
                          : files_of_folder(options, work);
  const std::string move_to = options.afterwards == Afterwards::Move
                                  ? work.folder(options.move_to, options.create_move_to)
                                  : "";
  std::set<std::string> names;
  for (const files::FileInfo& file : chosen) {
    if (names.insert(file.name()).second) continue;
    throw Error("written_twice", "two files to send are named {}", file.name());
  }
  net::SftpFolder remote(sftp_server(options.sftp, removes, context), context.stop());
  const bool in_place = context.variables().over_environment().is_on("DECANT_SFTP_IN_PLACE");
  const auto put = in_place ? &net::SftpFolder::put : &net::SftpFolder::put_whole;
  for (const files::FileInfo& file : chosen) {
    const auto source = files::file_system_of(file.path).open(file.path);
    const auto read = [&](char* into, size_t size) { return source->read(into, size); };
    (remote.*put)(file.name(), read, options.create_remote_folder);
    if (removes) files::require_unchanged(file);
    dispose_of(file.path, options.afterwards, move_to, work);
    if (options.add_to_result && !removes) work.add_to_result(file.path);
  }
  context.log().basic("Sent " + counted(chosen.size(), "file"));
  result.success = true;
}

void describe(EntrySpec<PutOptions>& entry) {
  entry.name = "sftp_put";
  entry.kettle = "SFTPPUT";
  entry.summary = "Sends files to a folder on an SFTP server, where each appears whole.";
  entry.example =
      "- sftp_put: {server: files.example.com, user: etl, remote_folder: in, from: out}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry, "Services in jobs");
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
