#pragma once

#include "base/log.h"
#include "options/options.h"

namespace decant {

/// As job entries spell the levels.
inline constexpr Choice kLogLevelChoices[] = {
    {LogLevel::Nothing, "nothing", "Nothing"},    {LogLevel::Error, "error", "Error"},
    {LogLevel::Minimal, "minimal", "Minimal"},    {LogLevel::Basic, "basic", "Basic"},
    {LogLevel::Detailed, "detailed", "Detailed"}, {LogLevel::Debug, "debug", "Debug"},
    {LogLevel::Rowlevel, "rowlevel", "Rowlevel"},
};

}  // namespace decant
