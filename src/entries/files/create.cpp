#include "entries/files/file_work.h"
#include "files/charset.h"

namespace decant {
namespace {

struct CreateOptions {
  Text path;
  bool must_be_new = false;
  bool add_to_result = false;
};

/// Kettle follows the failure hop then, but counts no error.
bool may_be_there(const CreateOptions& options, const std::string& path, const Scope& scope) {
  if (options.must_be_new) scope.log().write(LogLevel::Error, path + " is there already");
  return !options.must_be_new;
}

void declare_folder(CreateOptions& folder, Options& options) {
  options.text(folder.path, "path")
      .xml("foldername")
      .role(Role::Folder)
      .required()
      .help("The folders above it are created too.");
  options.flag(folder.must_be_new, "fail_if_exists")
      .xml("fail_of_folder_exists")
      .help("Fails when it is there already.");
}

void run_folder(const CreateOptions& options, EntryContext& context, Result& result) {
  const std::string path = FileWork(context, result).path(options.path);
  const bool is_there = files::find_info(path).has_value();
  // Kettle is content with a file of that name.
  if (!is_there || !context.conventions().kettle) files::require_folder(path, true);
  result.success = !is_there || may_be_there(options, path, context);
}

void describe_folder(EntrySpec<CreateOptions>& entry) {
  entry.name = "create_folder";
  entry.kettle = "CREATE_FOLDER";
  entry.summary = "Creates a folder.";
  entry.example = "- create_folder: out/${DAY}";
  entry.side_effects = true;
  entry.implement(declare_folder, run_folder);
  describe_file_entry(entry);
}

void declare_file(CreateOptions& file, Options& options) {
  options.text(file.path, "path")
      .xml("filename")
      .role(Role::Path)
      .required()
      .help("Its folder is created too. A file that is there stays as it is.");
  options.flag(file.must_be_new, "fail_if_exists")
      .xml("fail_if_file_exists")
      .help("Fails when it is there already.");
  options.flag(file.add_to_result, "add_to_result")
      .xml("add_filename_result")
      .help("Names the file in the result.");
}

void run_file(const CreateOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result);
  const std::string path = work.path(options.path);
  const bool is_there = files::find_info(path).has_value();
  if (!is_there) {
    files::require_folder(files::parent_of(path), true);
    files::create_file(path, files::Staging::Mode::Append)->close();
  }
  if (options.add_to_result) work.add_to_result(path);
  result.success = !is_there || may_be_there(options, path, context);
}

void describe_file(EntrySpec<CreateOptions>& entry) {
  entry.name = "create_file";
  entry.kettle = "CREATE_FILE";
  entry.summary = "Creates an empty file.";
  entry.example = "- create_file: out/done.flag";
  entry.side_effects = true;
  entry.implement(declare_file, run_file);
  describe_file_entry(entry);
}

struct WriteOptions {
  Text path;
  Text text;
  Text charset;
  bool append = false;
  bool create_folder = true;
};

void declare_write(WriteOptions& write, Options& options) {
  options.text(write.path, "path").xml("filename").role(Role::Path).required().help("The file.");
  options.text(write.text, "text")
      .xml("content")
      .role(Role::LongText)
      .help("What to write. No line end is added.");
  options.flag(write.append, "append").xml("appendFile").help("Adds to the end of the file.");
  options.text(write.charset, "charset")
      .xml("encoding")
      .role(Role::Charset)
      .help("The project's, when it is empty.");
  options.flag(write.create_folder, "create_folder")
      .xml("createParentFolder")
      .help("Creates the file's folder if need be.");
}

void run_write(const WriteOptions& options, EntryContext& context, Result& result) {
  const std::string path = FileWork(context, result).path(options.path);
  const std::string named = context.resolve(options.charset);
  const files::Charset charset(named.empty() ? context.conventions().charset : named);
  const auto before = options.append ? files::find_info(path) : std::nullopt;
  Bytes bytes;
  if (!before || before->size == 0) bytes.append(charset.mark());
  if (!files::Recoder(charset).encode(context.resolve(options.text), bytes)) {
    throw Error("bad_text", "the text holds a character that {} lacks", charset.name())
        .help("choose another character set, such as UTF-8");
  }
  files::require_folder(files::parent_of(path), options.create_folder);
  using Mode = files::Staging::Mode;
  const auto file = files::create_file(path, options.append ? Mode::Append : Mode::Replace);
  file->write(bytes.view());
  file->close();
  result.success = true;
}

void describe_write(EntrySpec<WriteOptions>& entry) {
  entry.name = "write_file";
  entry.kettle = "WRITE_TO_FILE";
  entry.summary = "Writes a text to a file.";
  entry.example = "- write_file: {path: out/last_day.txt, text: '${DAY}'}";
  entry.side_effects = true;
  entry.implement(declare_write, run_write);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe_folder) && register_entry(describe_file) &&
                        register_entry(describe_write);

}  // namespace
}  // namespace decant
