#include "entries/files/file_work.h"
#include "entries/services/sftp_options.h"

namespace decant {
namespace {

struct GetOptions {
  SftpOptions sftp;
  Text folder;
  Text matching;
  bool remove = false;
  bool create_folder = true;
  bool add_to_result = true;
  bool from_rows = false;
};

void declare(GetOptions& get, Options& options) {
  declare_sftp(get.sftp, options);
  options.text(get.folder, "to")
      .xml("targetdirectory")
      .role(Role::Folder)
      .required()
      .help("The folder for the files. Each appears whole.");
  options.text(get.matching, "matching")
      .xml("wildcard")
      .help("A regular expression that a file's whole name must match.");
  options.flag(get.remove, "remove").help("Deletes each file from the server once it is here.");
  options.flag(get.create_folder, "create_folder")
      .xml("createtargetfolder")
      .help("Creates the folder if need be.");
  options.flag(get.add_to_result, "add_to_result")
      .xml("isaddresult")
      .absent("Y")
      .help("Names the files in the result.");
  options.flag(get.from_rows, "from_rows")
      .xml("copyprevious")
      .help("Takes the names from the first field of the result's rows.");
}

void run(const GetOptions& options, EntryContext& context, Result& result) {
  result.success = true;
  result.files_retrieved = 0;
  if (options.from_rows && result.row_count() == 0) return;
  FileWork work(context, result, options.remove);
  const files::NameFilter filter(options.from_rows ? "" : work.text(options.matching));
  std::set<std::string> named;
  if (options.from_rows) {
    for (const auto& row : work.rows(1)) named.insert(row[0]);
  }
  net::SftpFolder remote(sftp_server(options.sftp, options.remove, context), context.stop());
  const std::string folder = work.folder(options.folder, options.create_folder);
  for (const std::string& name : remote.list()) {
    if (options.from_rows ? !named.contains(name) : !filter.wants(name)) continue;
    const std::string path = files::child_of(folder, name);
    const auto file = files::create_file(path);
    remote.get(name, [&](std::string_view bytes) { file->write(bytes); });
    file->close();
    ++result.files_retrieved;
    if (options.add_to_result) work.add_to_result(path);
    if (options.remove) remote.remove(name);
  }
  context.log().basic("Fetched " + counted(result.files_retrieved, "file"));
}

void describe(EntrySpec<GetOptions>& entry) {
  entry.name = "sftp_get";
  entry.kettle = "SFTP";
  entry.summary = "Fetches the files of a folder on an SFTP server.";
  entry.example = "- sftp_get: {server: files.example.com, user: etl, remote_folder: out, to: in}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry, "Services in jobs");
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
