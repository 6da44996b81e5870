#pragma once

#include <string_view>

namespace decant::expr {

/// Whether these bytes are one well-formed XML document. A DTD is neither read nor fetched, so a
/// document that has one may refer to any entity.
bool is_well_formed_xml(std::string_view bytes);

}  // namespace decant::expr
