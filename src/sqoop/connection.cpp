#include "sqoop/connection.h"

#include "base/percent.h"
#include "base/properties.h"
#include "db/credentials.h"
#include "engine/run.h"
#include "sqoop/hadoop.h"

namespace decant::sqoop {
namespace {

/// These change how `--direct` fetches the rows, and not which rows.
bool only_steers_mysqldump(std::string_view word) {
  constexpr std::string_view kOptions =
      " --default-character-set --single-transaction --quick --lock-tables --skip-lock-tables "
      "--compress --max-allowed-packet --max_allowed_packet --set-gtid-purged "
      "--column-statistics --no-tablespaces ";
  return kOptions.find(message(" {} ", word.substr(0, word.find('=')))) != std::string_view::npos;
}

}  // namespace

std::string with_parameters(std::string url, const Properties& parameters) {
  const bool takes_attributes = to_lower(url).find("sqlserver:") != std::string::npos;
  for (const auto& [name, value] : parameters) {
    if (takes_attributes) {
      url += message(";{}={{{}}}", name, replace_all(value, "}", "}}"));
    } else {
      url += url.find('?') == std::string::npos ? '?' : '&';
      url += message("{}={}", name, percent_encoded(value, ""));
    }
  }
  return url;
}

db::Address address_of(const CommandLine& line, const Session& session) {
  line.refuse_together("password", "password-file");
  line.refuse_together("P", "password-file");
  std::string url = line.required("connect");
  if (const auto file = line.value("connection-param-file"))
    url = with_parameters(url, read_properties(*file, "ISO-8859-1"));
  db::Address address = db::parse_url(url);
  // It tells the driver how to make instants of wall times, and those go into files as they are.
  address.options.erase("servertimezone");
  if (line.has("username")) address.user = line.text("username");
  if (line.has("password") || line.has("password-file")) address.password = line.text("password");

  db::PasswordSources sources{.variable = line.tool == "export" ? "DECANT_TARGET_PASSWORD"
                                                                : "DECANT_SOURCE_PASSWORD"};
  if (const auto file = line.value("password-file"))
    sources.file = resolve_path(*file, line, session.runtime.project);
  if (line.text("password").empty()) db::find_password(address, sources, session.stop);
  return address;
}

std::string schema_of(const CommandLine& line) {
  std::string schema;
  for (auto word = line.extras.begin(); word != line.extras.end(); ++word) {
    if (word->starts_with("--schema=")) {
      schema = word->substr(word->find('=') + 1);
    } else if ((*word == "--schema" || *word == "-schema") && word + 1 != line.extras.end()) {
      schema = *++word;
    } else if (!only_steers_mysqldump(*word) && *word != "--") {
      throw Error("unsupported_option", "{} is not supported after --",
                  word->substr(0, word->find('=')))
          .help("only --schema NAME is; a tool's own flags go before the lone --");
    }
  }
  return schema;
}

}  // namespace decant::sqoop
