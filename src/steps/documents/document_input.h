#pragma once

#include "files/charset.h"
#include "sdk/step.h"
#include "steps/documents/document_rows.h"

namespace decant {

namespace net {
class HttpClient;
}

struct Document {
  std::unique_ptr<files::ByteSource> bytes;
  /// What is known of its character set apart from its bytes.
  std::optional<files::Charset> charset;
  /// Empty unless it is a file.
  std::string path;
};

/// A step that makes rows of each document in its files, at a URL, or in a field of its input.
class DocumentInput : public Step {
 public:
  DocumentInput(const DocumentOptions& document, DocumentHabits habits, BindContext& context);
  ~DocumentInput() override;

  const SchemaPtr& output() const { return rows_.output(); }
  void consume(const Batch& batch, StepContext& context) override;
  void finish(StepContext& context) override;

 protected:
  /// An Error is about the document as a whole.
  virtual void read(Document document, DocumentRows& rows, const Scope& scope) = 0;
  /// Off for a step that wants a file's own bytes, though it be named ".gz".
  bool unpacks_ = true;

 private:
  /// Reads one document, and rejects it or says where it failed.
  void attempt(DocumentRows::Origin origin, const std::function<Document()>& open,
               StepContext& context);
  void read_file(const files::FileInfo& file, size_t row, StepContext& context);
  void read_path(const std::string& path, size_t row, StepContext& context);
  void read_url(const std::string& url, size_t row, StepContext& context);
  void read_row(std::string_view text, size_t row, StepContext& context);

  DocumentOptions options_;
  DocumentHabits habits_;
  bool kettle_;
  std::optional<files::Charset> charset_;
  DocumentRows rows_;
  size_t source_ = 0;
  std::unique_ptr<net::HttpClient> http_;
};

template <typename Input, typename Struct>
Bound bind_document_input(const Struct& options, BindContext& context) {
  auto step = std::make_unique<Input>(options, context);
  return {step->output(), std::move(step)};
}

}  // namespace decant
