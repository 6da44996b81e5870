#pragma once

#include "options/options.h"
#include "sdk/result.h"

namespace decant {

inline constexpr Choice kResultFileKinds[] = {
    {ResultFile::Kind::General, "general", "GENERAL"},
    {ResultFile::Kind::Log, "log", "LOG"},
    {ResultFile::Kind::ErrorLine, "error_line", "ERRORLINE|Error line"},
    {ResultFile::Kind::Error, "error", "ERROR"},
    {ResultFile::Kind::Warning, "warning", "WARNING"},
};

}  // namespace decant
