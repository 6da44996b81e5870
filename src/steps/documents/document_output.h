#pragma once

#include "steps/files/output_files.h"

namespace decant {

/// Declares the file, its character set, and what is added to its name.
void declare_document_file(WriteTextOptions& file, Options& options);

/// The files of a step that writes XML or JSON, one after another.
class DocumentOutput {
 public:
  DocumentOutput(WriteTextOptions file, bool to_standard_output, const BindContext& context);
  DocumentOutput(const DocumentOutput&) = delete;
  DocumentOutput& operator=(const DocumentOutput&) = delete;

  const files::Charset& charset() const { return charset_; }
  bool is_open() const { return is_open_; }
  /// `part` goes into the name, with at least `digits` digits.
  void open(std::optional<int64_t> part, int digits, StepContext& context);
  /// Takes UTF-8, and empties it. Throws for a character that the character set lacks.
  void write(Bytes& text, StepContext& context);
  void close();

 private:
  WriteTextOptions options_;
  bool to_standard_output_;
  std::string path_;
  files::Charset charset_;
  files::Recoder recoder_;
  OutputFiles files_;
  OutputFiles::File* file_ = nullptr;
  bool is_open_ = false;
};

}  // namespace decant
