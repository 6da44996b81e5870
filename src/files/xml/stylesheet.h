#pragma once

#include "files/xml/xml_document.h"

struct _xsltStylesheet;

namespace decant::files {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// An XSLT 1.0 stylesheet, with EXSLT. It writes no file and reaches no network.
class Stylesheet {
 public:
  struct Settings {
    /// Attributes of xsl:output, which overrule its own.
    NamedTexts output;
    /// Refuses a later version, whose rules differ, instead of running it by those of 1.0.
    bool only_version_one = true;
  };

  /// It may read other files, from its own folder on. These throw for one that cannot be used.
  static Stylesheet of_file(const std::string& path, const Settings& settings);
  /// It may read none.
  static Stylesheet of_text(std::string_view text, const Settings& settings);

  /// How to read a document for `apply`.
  static const XmlSettings& reading();
  /// The result's bytes, in `charset()`. Throws "xslt".
  std::string apply(const XmlDocument& document, const NamedTexts& parameters) const;
  std::string charset() const;

 private:
  Stylesheet(XmlDocument document, const Settings& settings, bool reads_files);

  std::shared_ptr<_xsltStylesheet> sheet_;
  bool reads_files_;
};

}  // namespace decant::files
