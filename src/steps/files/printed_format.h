#pragma once

#include "values/field.h"

// The format in which a step prints a field that it lists.

namespace decant {

/// Kettle replaces a listed field's whole format but for an empty mask, and the next steps see it.
Format kettle_format(Format format, const Format& listed);

/// The format, with whatever the listed one sets.
Format overridden(Format format, const Format& listed);

/// Whether Kettle finds a lazy field's format unchanged since it was read, and so writes the text
/// as it came. It compares the field with a String that has no length and no precision, which an
/// Integer never matches, and it takes a missing grouping symbol or mask for a difference.
/// A String is written untrimmed when nothing asks for a trim, a length or a character set.
bool keeps_lazy_text(const Field& field, const std::string& charset, bool step_names_charset);

}  // namespace decant
