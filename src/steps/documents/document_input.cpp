#include "steps/documents/document_input.h"

#include "base/cancellation.h"
#include "files/compression.h"
#include "files/memory_source.h"
#include "net/http.h"
#include "sdk/siblings.h"

namespace decant {
namespace {

using Holds = DocumentOptions::Holds;

/// Lets a run stop in the middle of a long stretch that gives no row.
class StoppableSource : public files::ByteSource {
 public:
  StoppableSource(std::unique_ptr<ByteSource> bytes, std::stop_token stop)
      : bytes_(std::move(bytes)), stop_(std::move(stop)) {}

  size_t read(char* into, size_t size) override {
    throw_if_stopped(stop_);
    return bytes_->read(into, size);
  }

 private:
  std::unique_ptr<ByteSource> bytes_;
  std::stop_token stop_;
};

void check_source(const DocumentOptions& document, const BindContext& context) {
  const int sources = (document.files.empty() ? 0 : 1) + (document.url.empty() ? 0 : 1) +
                      (document.field.empty() ? 0 : 1);
  if (!context.conventions().kettle && sources != 1) {
    throw Error("bad_option", R"(give one source, such as "files" or "field")");
  }
  if (document.field.empty()) check_file_choices(document.files, context);
}

}  // namespace

DocumentInput::DocumentInput(const DocumentOptions& document, DocumentHabits habits,
                             BindContext& context)
    : options_(document),
      habits_(habits),
      kettle_(context.conventions().kettle),
      rows_(document, habits, context) {
  check_source(document, context);
  if (const std::string name = context.resolve(document.encoding); !name.empty()) {
    charset_.emplace(name);
  }
  const bool needs_field = kettle_ ? context.has_input() && !context.input_was_empty() : true;
  if (!document.field.empty() && needs_field) source_ = context.input()->index(document.field);
}

DocumentInput::~DocumentInput() = default;

void DocumentInput::attempt(DocumentRows::Origin origin, const std::function<Document()>& open,
                            StepContext& context) {
  const bool is_in_row = !options_.field.empty() && options_.field_holds != Holds::File;
  const bool rejects = context.has_error_hop() && (kettle_ ? habits_.as_json_input : is_in_row);
  const std::string name = origin.name;
  rows_.start_document(std::move(origin), rejects);
  try {
    read(open(), rows_, context);
  } catch (Error& error) {
    if (!rejects) throw error.at({name});
    rows_.reject_document(error.field(options_.field));
  }
}

void DocumentInput::read_file(const files::FileInfo& file, size_t row, StepContext& context) {
  // A pipe has no size.
  const bool is_empty = file.size == 0 && can_read_twice(file.path);
  const bool is_json_input = kettle_ && habits_.as_json_input;
  // Kettle's JSON input takes an empty file that it ignores for an empty document.
  if (is_empty && options_.skip_empty_files && !is_json_input) return;
  const bool has_facts = !(kettle_ && habits_.as_xml_input && !options_.field.empty());
  const auto open = [&] {
    if (is_empty && is_json_input && !options_.skip_empty_files) {
      throw Error("bad_json", "the file is empty").help("check that it was written to its end");
    }
    const auto compression =
        kettle_ || !unpacks_ ? files::Compression::None : files::compression_by_name(file.path);
    auto bytes = std::make_unique<StoppableSource>(files::open_compressed(file.path, compression),
                                                   context.stop());
    if (options_.add_to_result) context.add_result_file(file.path);
    return Document{std::move(bytes), charset_, file.path};
  };
  attempt({file.path, has_facts ? std::optional(file) : std::nullopt, row}, open, context);
}

void DocumentInput::read_path(const std::string& path, size_t row, StepContext& context) {
  context.siblings().await_files();
  if (const auto info = files::file_system_of(path).info(path)) {
    read_file(*info, row, context);
  } else if (!options_.skip_missing_files) {
    const auto fail = [&]() -> Document { throw errno_error("cannot read " + path, ENOENT); };
    attempt({.name = path, .input_row = row}, fail, context);
  }
}

void DocumentInput::read_url(const std::string& url, size_t row, StepContext& context) {
  if (kettle_ && !to_lower(url).starts_with("http")) {
    return read_path(context.local_path(url), row, context);
  }
  net::HttpResponse response;
  const auto open = [&] {
    if (!http_) http_ = std::make_unique<net::HttpClient>(net::LinkSettings(), context.stop());
    response = http_->send({.url = url, .compressed = true});
    if (!response.is_success()) {
      throw Error("http_status", "the server answered with the status {}", response.status);
    }
    Document document{std::make_unique<files::MemorySource>(response.body), charset_};
    if (!kettle_ && !charset_ && !response.charset().empty()) {
      document.charset.emplace(response.charset());
    }
    return document;
  };
  attempt({.name = net::shown_url(url), .input_row = row}, open, context);
}

void DocumentInput::read_row(std::string_view text, size_t row, StepContext& context) {
  if (options_.field_holds == Holds::Text) {
    static const files::Charset utf8;
    const auto open = [&] { return Document{std::make_unique<files::MemorySource>(text), utf8}; };
    return attempt({.name = message("the text of \"{}\"", options_.field), .input_row = row}, open,
                   context);
  }
  if (text.empty()) {
    const auto fail = [&]() -> Document {
      throw Error("bad_value", "a row names no document").field(options_.field);
    };
    return attempt({.input_row = row}, fail, context);
  }
  const std::string name = kettle_ ? context.resolve(std::string(text)) : std::string(text);
  if (options_.field_holds == Holds::Url) return read_url(name, row, context);
  read_path(context.local_path(name), row, context);
}

void DocumentInput::consume(const Batch& batch, StepContext& context) {
  if (options_.field.empty() || rows_.is_at_limit()) return;
  const Column values = batch.column(source_);
  const Column texts =
      values.type() == Type::String
          ? values
          : Converter(batch.field(source_), Type::String, context.conventions()).convert(values);
  rows_.start_input(batch, context);
  try {
    for (size_t row = 0; row < texts.size(); ++row) read_row(texts.text(row), row, context);
  } catch (const DocumentRows::LimitReached&) {
    context.log().detailed("reached its limit");
  }
  rows_.flush();
}

void DocumentInput::finish(StepContext& context) {
  // Rows from files follow one row without fields.
  rows_.start_input(options_.field.empty() ? Batch(share({}), {}, 1) : Batch(context.input()),
                    context);
  try {
    if (!options_.url.empty()) {
      read_url(context.resolve(options_.url), 0, context);
    } else if (options_.field.empty()) {
      context.siblings().await_files();
      const InputFiles input = find_data_files(options_.files, context);
      if (!input.missing.empty()) throw Error(input.missing.front().error);
      if (input.found.empty() && options_.needs_a_file) {
        throw Error("missing_file", "there is no file to read");
      }
      for (const files::FileInfo& file : input.found) read_file(file, 0, context);
    }
  } catch (const DocumentRows::LimitReached&) {
    context.log().detailed("reached its limit");
  }
  rows_.finish();
}

}  // namespace decant
