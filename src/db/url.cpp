#include "db/url.h"

#include <algorithm>

#include "base/percent.h"

namespace decant::db {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Scheme {
  std::string_view name;
  Driver driver;
  Product product;
};

constexpr Scheme kSchemes[] = {
    {"postgresql", Driver::PostgreSql, Product::PostgreSql},
    {"postgres", Driver::PostgreSql, Product::PostgreSql},
    {"redshift", Driver::PostgreSql, Product::Redshift},
    {"mysql", Driver::MySql, Product::MySql},
    {"mariadb", Driver::MySql, Product::MySql},
    {"sqlite", Driver::Sqlite, Product::Sqlite},
    {"oracle", Driver::Odbc, Product::Oracle},
    {"sqlserver", Driver::Odbc, Product::SqlServer},
    {"hbase", Driver::HBase, Product::HBase},
    {"hive", Driver::Hive, Product::Hive},
    {"hive2", Driver::Hive, Product::Hive},
    {"odbc", Driver::Odbc, Product::Other},
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!equals_ignoring_case(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Cuts the text short at a position, and returns what followed the byte there.
std::string_view cut_at(std::string_view& text, size_t position) {
  if (position == kNone) return {};
  const std::string_view rest = text.substr(position + 1);
  text = text.substr(0, position);
  return rest;
}

/// A variable written as %%NAME%% stays as it is.
std::string decoded_part(std::string_view text, bool plus_is_space) {
  std::string plain;
  while (true) {
    const size_t open = text.find("%%");
    const size_t close = open == kNone ? kNone : text.find("%%", open + 2);
    if (close == kNone) return plain + percent_decoded(text, plus_is_space);
    plain += percent_decoded(text.substr(0, open), plus_is_space);
    plain += text.substr(open, close + 2 - open);
    text.remove_prefix(close + 2);
  }
}

class UrlSplitter {
 public:
  explicit UrlSplitter(const Variables& variables) : variables_(variables) {}

  WrittenAddress split(std::string_view url) {
    written_.jdbc = take_prefix(url, "jdbc:");
    take_prefix(url, "jtds:");
    read_scheme(url);
    const Product product = address_.product;
    if (product == Product::Sqlite) {
      read_sqlite(url);
    } else if (product == Product::Other) {
      read_odbc(url);
    } else if (product == Product::Oracle && written_.jdbc) {
      read_oracle(url);
    } else if (product == Product::Hive && written_.jdbc) {
      read_hive(url);
    } else if (product == Product::SqlServer && url.find(';') != kNone) {
      read_attributes(cut_at(url, url.find(';')));
      read_server(url);
    } else {
      read_server(url);
      if (product == Product::Oracle && !address_.host.empty()) address_.database.insert(0, "/");
    }
    return std::move(written_);
  }

 private:
  std::string resolved(std::string_view text) const {
    return variables_.resolve(std::string(text));
  }

  void read_scheme(std::string_view& url) {
    const size_t colon = url.find(':');
    const std::string name = to_lower(url.substr(0, colon));
    const Scheme* scheme = std::ranges::find(kSchemes, name, &Scheme::name);
    if (colon == kNone || scheme == std::end(kSchemes)) {
      const bool is_scheme =
          colon != kNone && (written_.jdbc || url.substr(colon).starts_with("://"));
      Error error = is_scheme
                        ? Error("unsupported_database", "decant has no driver for {} URLs", name)
                        : Error("bad_address", "the address is not a database URL");
      throw error.help(
          "a URL starts with postgresql://, mysql://, sqlite:, oracle://, sqlserver://, hive:// or "
          "odbc:");
    }
    if (written_.jdbc && name == "hive") {
      throw Error("unsupported_database", "jdbc:hive: is the first HiveServer, which decant lacks")
          .help("reach a HiveServer2 with jdbc:hive2://");
    }
    address_.driver = scheme->driver;
    address_.product = scheme->product;
    written_.mariadb = name == "mariadb";
    url.remove_prefix(colon + 1);
    for (const char* mode : {"iam:", "loadbalance:", "replication:", "sequential:", "aurora:"}) {
      if (url.starts_with(std::string(mode) + "//")) {
        throw Error("unsupported_option", "decant cannot connect by {}:{} URLs", name, mode)
            .help("name one server, with a user and a password");
      }
    }
  }

  void read_query(std::string_view query) {
    for (const std::string& pair : decant::split(query, "&")) {
      std::string_view name = pair;
      const std::string_view value = cut_at(name, name.find('='));
      if (name.empty()) continue;
      // Java's URL decoder takes "+" for a space, which a zone such as GMT+8 never means.
      const bool plus_is_space = written_.jdbc && !to_lower(name).ends_with("zone");
      written_.settings.emplace_back(resolved(name), resolved(decoded_part(value, plus_is_space)));
    }
  }

  /// `name=value;name={value; with }} doubled}`
  void read_attributes(std::string_view text) {
    while (!text.empty()) {
      const size_t end = std::min(text.find_first_of("=;"), text.size());
      const std::string name = resolved(trim(text.substr(0, end)));
      const bool has_value = end < text.size() && text[end] == '=';
      text = trim(text.substr(std::min(end + 1, text.size())));
      if (!has_value) continue;
      std::string value;
      if (take_prefix(text, "{")) {
        int variables = 0;
        while (!text.empty() && (text[0] != '}' || variables > 0 || text.starts_with("}}"))) {
          if (text.starts_with("${")) ++variables;
          value += text[0];
          const bool doubled = text[0] == '}' && variables == 0;
          if (text[0] == '}' && variables > 0) --variables;
          text.remove_prefix(doubled ? 2 : 1);
        }
        if (text.empty()) throw Error("bad_address", "a brace in the address is never closed");
      } else {
        value = trim(text.substr(0, text.find(';')));
      }
      text = cut_at(text, text.find(';'));
      written_.settings.emplace_back(name, resolved(value));
    }
  }

  void read_hosts(std::string_view list) {
    std::vector<std::string> hosts;
    std::vector<std::string> ports;
    for (const std::string& entry : decant::split(list, ",")) {
      std::string_view host = entry;
      const size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
      ports.emplace_back(cut_at(host, colon));
      if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
      hosts.push_back(decoded_part(host, false));
    }
    address_.host = join(hosts, ",");
    written_.port = join(ports, ",");
  }

  /// `//user:password@host:port/database?name=value`, or `database` alone.
  void read_server(std::string_view text, bool substitute = true) {
    const bool has_host = take_prefix(text, "//");
    if (!has_host && text.substr(0, text.find('?')).find('@') != kNone) {
      throw Error("bad_address", "the address lacks the // before its user");
    }
    const std::string_view query = cut_at(text, text.find('?'));
    const auto value = [&](std::string_view part) {
      return substitute ? resolved(decoded_part(part, false)) : decoded_part(part, false);
    };
    if (const size_t at = text.rfind('@'); has_host && at != kNone) {
      std::string_view user = text.substr(0, at);
      address_.password = value(cut_at(user, user.find(':')));
      address_.user = value(user);
      text.remove_prefix(at + 1);
    } else if (at != kNone && text.find(':') < at) {
      // The password would else be taken for part of the database's name, which messages show.
      throw Error("bad_address", "the URL lacks the two slashes before its user");
    } else if (query.substr(0, query.find('=')).find('@') != kNone) {
      throw Error("bad_address", "the password in the URL holds a question mark")
          .help("write it as %3F, or give the password by a variable");
    }
    if (substitute) {
      // One variable may stand for host, port and database together.
      read_server((has_host ? "//" : "") + resolved(text), false);
    } else if (has_host) {
      address_.database = value(cut_at(text, text.find('/')));
      read_hosts(text);
    } else {
      address_.database = value(text);
    }
    read_query(query);
  }

  /// `//host:port/database;name=value?setting=value;setting=value#variable=value`
  void read_hive(std::string_view text) {
    const std::string_view variables = cut_at(text, text.find('#'));
    const std::string_view settings = cut_at(text, text.find('?'));
    read_attributes(cut_at(text, text.find(';')));
    read_server(text);
    for (const auto& [list, prefix] : {std::pair{settings, "hiveconf:"}, {variables, "hivevar:"}}) {
      const size_t first = written_.settings.size();
      read_attributes(list);
      for (size_t i = first; i < written_.settings.size(); ++i)
        written_.settings[i].first.insert(0, prefix);
    }
  }

  void read_sqlite(std::string_view text) {
    take_prefix(text, "file:");
    take_prefix(text, "//");
    read_query(cut_at(text, text.find('?')));
    address_.database = resolved(text);
  }

  void read_odbc(std::string_view text) {
    // A data source's name may stand first, by itself.
    const std::string_view first = text.substr(0, text.find(';'));
    if (first.find('=') == kNone) {
      const std::string source = resolved(first);
      if (source.find('=') != kNone) {
        read_attributes(source);
      } else {
        address_.database = source;
      }
    }
    read_attributes(text);
  }

  /// `thin:user/password@host:port:SID`, `@//host:port/service`, `@(DESCRIPTION=...)` or `@alias`.
  void read_oracle(std::string_view text) {
    text = cut_at(text, text.find(':'));
    if (const size_t at = text.rfind('@'); at != kNone) {
      std::string_view user = text.substr(0, at);
      address_.password = resolved(cut_at(user, user.find('/')));
      address_.user = resolved(user);
      text.remove_prefix(at + 1);
    }
    const std::string place = resolved(text);
    text = place;
    if (text.starts_with('(') || text.find_first_of(":/") == kNone || text.find("://") != kNone) {
      address_.database = place;
      return;
    }
    take_prefix(text, "//");
    read_query(cut_at(text, text.find('?')));
    const size_t start = text.find('/') != kNone ? text.find('/') : text.rfind(':');
    if (start != kNone) address_.database = text.substr(start);
    read_hosts(text.substr(0, start));
  }

  const Variables& variables_;
  WrittenAddress written_;
  Address& address_ = written_.address;
};

}  // namespace

void refuse_unset_variable(std::string_view text, std::string_view what) {
  for (const auto& [open, close] : {std::pair{"${", "}"}, std::pair{"%%", "%%"}}) {
    const size_t start = text.find(open);
    const size_t end = start == kNone ? kNone : text.find(close, start + 2);
    if (end == kNone) continue;
    const std::string_view name = text.substr(start + 2, end - start - 2);
    throw Error("unset_variable", "variable \"{}\" in the connection's {} is not set", name, what)
        .help(message("set it, for example with -p {}=...", name));
  }
}

WrittenAddress split_url(std::string_view url, const Variables& variables) {
  url = trim(url);
  std::string_view rest = url;
  take_prefix(rest, "jdbc:");
  const auto scheme = [](std::string_view text) { return text.substr(0, text.find(':')); };
  if (scheme(rest).find_first_of("$%") == kNone) return UrlSplitter(variables).split(url);

  // Without its scheme a URL cannot be cut first.
  const std::string whole = variables.resolve(std::string(url));
  rest = trim(whole);
  take_prefix(rest, "jdbc:");
  refuse_unset_variable(scheme(rest), "URL");
  return UrlSplitter(Variables()).split(trim(whole));
}

}  // namespace decant::db
