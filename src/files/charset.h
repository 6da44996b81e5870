#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "files/byte_source.h"

struct UConverter;

namespace decant::files {

/// A character set, by any name that Java knows it by.
class Charset {
 public:
  /// Throws "unknown_charset".
  explicit Charset(std::string name);
  Charset() : Charset("UTF-8") {}

  const std::string& name() const { return name_; }
  bool is_utf8() const { return converter_ == "UTF-8"; }
  /// Whether it writes every ASCII text as ASCII does.
  bool extends_ascii() const;
  /// What a new file starts with: a byte order mark where Java writes one, as for "UTF-16".
  std::string_view mark() const { return mark_; }

 private:
  friend class Recoder;
  std::string name_;
  std::string converter_;
  std::string_view mark_;
};

/// Converts between a character set and UTF-8, on one thread at a time.
class Recoder {
 public:
  explicit Recoder(const Charset& charset);

  /// Appends the text in the character set. False when that lacks one of its characters.
  bool encode(std::string_view text, Bytes& out);
  /// Appends the bytes as UTF-8; a character may continue in the next call unless this is the
  /// `last`. What does not decode becomes the byte FF, so that `is_utf8` fails on exactly the
  /// values that held it.
  void decode(std::string_view bytes, bool last, Bytes& out);

 private:
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  std::u16string units_;
};

/// A file's text in UTF-8, as `Recoder::decode` gives it. A byte order mark at its start is
/// dropped, and overrules the character set.
class TextSource : public ByteSource {
 public:
  TextSource(std::unique_ptr<ByteSource> bytes, Charset charset);
  size_t read(char* into, size_t size) override;
  const Charset& charset() const { return charset_; }

 private:
  std::unique_ptr<ByteSource> bytes_;
  Charset charset_;
  std::unique_ptr<Recoder> recoder_;
  Bytes raw_;
  Bytes text_;
  std::string_view unread_;
  bool ended_ = false;
};

bool is_utf8(std::string_view text);
/// The start of a text with "<FF>" for each byte that is not UTF-8, for messages.
std::string with_bad_bytes_shown(std::string_view text);

/// The whole characters that fit into that many of Java's, which are UTF-16 units.
std::string_view java_prefix(std::string_view text, size_t units);

}  // namespace decant::files
