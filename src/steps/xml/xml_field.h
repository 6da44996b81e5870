#pragma once

#include "options/field_options.h"
#include "sdk/scope.h"

namespace decant {

/// A field that a step writes as an element or an attribute.
struct XmlField {
  enum class Kind { Element, Attribute };

  std::string name;
  std::string element;
  Kind kind = Kind::Element;
  Format format;
  std::string null_text;
  std::string parent;

  const std::string& tag() const { return element.empty() ? name : element; }
};

/// Declares the name, the element and the format.
void declare_xml_field(XmlField& field, Options& options);

/// Throws for what XML does not allow as a name.
void check_xml_name(const std::string& name);

/// A field with the parts of a format that are given.
Field with_format(Field field, const Format& format);

}  // namespace decant
