#include "steps/documents/document_output.h"

#include <cstdio>

#include "files/file_system.h"

namespace decant {
namespace {

files::Charset output_charset(const WriteTextOptions& file, const Scope& scope) {
  const std::string name = scope.resolve(file.encoding);
  return name.empty() ? files::Charset() : files::Charset(name);
}

WriteTextOptions with_charset(WriteTextOptions file, const Scope& scope) {
  file.encoding = output_charset(file, scope).name();
  return file;
}

}  // namespace

void declare_document_file(WriteTextOptions& file, Options& options) {
  options.text(file.file, "file")
      .xml("file/name")
      .role(Role::Path)
      .injected("FILENAME|FILE_NAME")
      .help("The file to write. Without Kettle's behaviour, .gz or .zip compresses it.");
  options.text(file.extension, "extension")
      .xml("file/extention")
      .injected("EXTENSION")
      .help("Added to the name, after a dot.");
  options.text(file.encoding, "encoding")
      .role(Role::Charset)
      .injected("ENCODING")
      .help("The character set. By default, UTF-8.");
  options.flag(file.date_in_name, "date_in_name")
      .xml("file/add_date")
      .injected("INC_DATE_IN_FILENAME")
      .help("Adds the date to the name.");
  options.flag(file.time_in_name, "time_in_name")
      .xml("file/add_time")
      .injected("INC_TIME_IN_FILENAME")
      .help("Adds the time.");
  options.flag(file.copy_in_name, "copy_in_name")
      .xml("file/split")
      .injected("INC_STEPNR_IN_FILENAME")
      .help("Adds the number of the step's copy.");
}

DocumentOutput::DocumentOutput(WriteTextOptions file, bool to_standard_output,
                               const BindContext& context)
    : options_(with_charset(std::move(file), context)),
      to_standard_output_(to_standard_output),
      charset_(output_charset(options_, context)),
      recoder_(charset_),
      files_(options_, charset_.extends_ascii() ? "\n" : "", context) {
  if (to_standard_output) return;
  if (options_.file.empty()) throw Error("missing_option", "no \"file\" is named");
  path_ = context.path(options_.file);
  files::check_writable_scheme(path_);
}

void DocumentOutput::open(std::optional<int64_t> part, int digits, StepContext& context) {
  is_open_ = true;
  files_.pad_parts_to(digits);
  if (!to_standard_output_) file_ = &files_.file(path_, part, context);
}

void DocumentOutput::write(Bytes& text, StepContext& context) {
  Bytes encoded;
  if (!charset_.is_utf8() && !recoder_.encode(text.view(), encoded)) {
    throw Error("bad_charset", "a value or a name has a character that {} lacks", charset_.name())
        .help("write UTF-8");
  }
  const std::string_view bytes = charset_.is_utf8() ? text.view() : encoded.view();
  if (file_ != nullptr) {
    files_.write(*file_, bytes, context);
  } else if (context.purpose() == Purpose::Run && !bytes.empty()) {
    const bool is_whole = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
    if (!is_whole || std::fflush(stdout) != 0) throw errno_error("cannot write the output", errno);
  }
  text.clear();
}

void DocumentOutput::close() {
  if (file_ != nullptr) files_.close(*std::exchange(file_, nullptr));
  is_open_ = false;
}

}  // namespace decant
