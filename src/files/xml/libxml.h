#pragma once

#include <libxml/parser.h>
#include <libxml/tree.h>

#include <memory>
#include <optional>

#include "base/diagnostic.h"

// What the files of this folder share in using libxml2. No other folder includes it.

namespace decant::files {

inline std::string_view view_of(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}
inline const xmlChar* xml_chars(const std::string& text) {
  return reinterpret_cast<const xmlChar*>(text.c_str());
}

template <auto Free>
struct FreeWith {
  void operator()(auto* handle) const { Free(handle); }
};
template <typename T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

inline void free_xml_memory(void* memory) { xmlFree(memory); }

/// Sets the libraries up, once. From then on they open no file and no address by themselves.
void start_libxml();

/// While it lives, it takes this thread's messages from libxml2 and libxslt, and answers their
/// requests for other documents: with a file, read as decant reads all XML, or with a refusal.
class LibraryCall {
 public:
  enum class Reach { Nothing, Files };

  explicit LibraryCall(Reach reach);
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall();

  /// Why a document was not handed over.
  const std::optional<Error>& refusal() const { return refusal_; }
  /// That refusal, or else what the libraries said.
  Error failure(std::string_view code, std::string_view what) const;

 private:
  friend void start_libxml();
  static xmlParserInput* load(const char* url, const char* id, xmlParserCtxt* parser);
  static void on_error(void* call, const xmlError* error);
  static void on_text(void* unused, const char* format, ...);

  Reach reach_;
  std::optional<Error> refusal_;
  std::string messages_;
  Location location_;
};

}  // namespace decant::files
