#include "db/settings.h"

#include <algorithm>

#include "base/kettle_password.h"
#include "base/secrets.h"
#include "values/calendar.h"

namespace decant::db {
namespace {

// The lists of names below are in lower case, each between spaces.

constexpr std::string_view kLibpqKeywords =
    " application_name channel_binding connect_timeout gssencmode gsslib hostaddr keepalives "
    "keepalives_count keepalives_idle keepalives_interval krbsrvname load_balance_hosts options "
    "passfile require_auth requirepeer service ssl_max_protocol_version ssl_min_protocol_version "
    "sslcert sslcrl sslcrldir sslkey sslnegotiation sslpassword sslrootcert sslsni "
    "target_session_attrs tcp_user_timeout ";

constexpr std::string_view kPostgresTuning =
    " adaptivefetch allowencodingchanges assumeminserverversion binarytransfer "
    "binarytransferdisable binarytransferenable cancelsignaltimeout characterencoding charset "
    "cleanupsavepoints client_encoding databasemetadatacachefields databasemetadatacachefieldsmib "
    "defaultfetchsize defaultrowfetchsize disablecolumnsanitiser filter_schema_list "
    "hostrecheckseconds loggerfile loggerlevel loglevel logservererrordetail "
    "logunclosedconnections maxresultbuffer preferquerymode preparedstatementcachequeries "
    "preparedstatementcachesizemib preparethreshold protocolversion receivebuffersize "
    "rewritebatchedinserts sendbuffersize stringtype tcpkeepalive "
    "tcpkeepaliveminutes tcpnodelay blockingrowsmode opensourcesubprotocoloverride ";

constexpr std::string_view kMySqlTuning =
    " allowloadlocalinfile allowlocalinfile allowpublickeyretrieval alwayssendsetisolation "
    "autoreconnect autoreconnectforpools cachecallablestmts cacheprepstmts cacheresultsetmetadata "
    "cacheserverconfiguration characterencoding charactersetresults charset "
    "defaultfetchsize dontcheckonduplicatekeyupdateinsql "
    "donttrackopenresources dumpqueriesonexception elidesetautocommits failoverreadonly "
    "initialtimeout interactiveclient logger logslowqueries maintaintimestats maxallowedpacket "
    "maxreconnects nettimeoutforstreamingresults noaccesstoprocedurebodies nullcatalogmeanscurrent "
    "nulldatabasemeanscurrent nullnamepatternmatchesall permitmysqlscheme prepstmtcachesize "
    "prepstmtcachesqllimit profilesql relaxautocommit rewritebatchedstatements "
    "tcpkeepalive tcpnodelay tcprcvbuf tcpsndbuf usebatchmultisend usebulkstmts usecursorfetch "
    "useinformationschema usejdbccomplianttimezoneshift uselocalsessionstate "
    "uselocaltransactionstate usereadaheadinput useserverprepstmts useunbufferedinput useunicode ";

constexpr std::string_view kSqlServerTuning =
    " batchsize bufferdir buffermaxmemory bufferminpackets cachemetadata cancelquerytimeout "
    "charset disablestatementpooling lastupdatecount lobbuffer maxstatements packetsize "
    "preparesql responsebuffering selectmethod sendstringparametersasunicode sendtimeasdatetime "
    "socketkeepalive sockettimeout statementpoolingcachesize tcpnodelay tds "
    "usebulkcopyforbatchinsert usecursors uselobs usentlmv2 xopenstates ";

constexpr std::string_view kOracleTuning =
    " defaultbatchvalue defaultexecutebatch defaultfetchsize defaultrowprefetch includesynonyms "
    "oracle.jdbc.defaultlobprefetchsize oracle.jdbc.fanenabled oracle.jdbc.readtimeout "
    "oracle.jdbc.implicitstatementcachesize oracle.jdbc.timezoneasregion "
    "oracle.net.connect_timeout oracle.net.disableoob remarksreporting usefetchsizewithlongcolumn "
    // Real files carry these, which Oracle's JDBC driver does not know.
    "characterencoding filter_schema_list logintimeout nls_territory usecursorfetch ";

constexpr std::string_view kHiveTuning =
    " applicationname connecttimeout cookieauth cookiename fetchsize retries retryinterval "
    "sockettimeout ";

/// One setting at a time, with the tests that translating it takes.
class Translator {
 public:
  explicit Translator(WrittenAddress& written)
      : written_(written), address_(written.address), options_(address_.options) {}

  void translate() {
    for (const auto& [name, value] : written_.settings) {
      name_ = name;
      key_ = to_lower(name);
      value_ = value;
      if (names_a_secret(key_) || is("pwd")) value_ = reveal_password(value);
      if (!read_common() && !read_for_driver()) refuse();
    }
    if (address_.driver == Driver::PostgreSql) settle_postgres_tls();
    if (address_.driver == Driver::MySql) settle_mysql();
    if (address_.driver == Driver::Hive) settle_hive();
    if (address_.product == Product::SqlServer && written_.jdbc) options_.emplace("ENCRYPT", "no");
  }

 private:
  bool is(std::string_view names) const {
    return message(" {} ", names).find(" " + key_ + " ") != std::string::npos;
  }
  /// A JDBC driver ignores what it does not know, so misspelt options live on in real files.
  bool only_tunes(std::string_view names) const {
    constexpr size_t kShortestToGuess = 15;
    return is(names) || (written_.jdbc && key_.size() >= kShortestToGuess &&
                         !did_you_mean(key_, split(trim(names), " ")).empty());
  }
  bool value_is(std::string_view values) const {
    return message(" {} ", values).find(" " + to_lower(value_) + " ") != std::string::npos;
  }
  bool is_on() const {
    if (value_.empty() || value_is("true yes on 1")) return true;
    if (!value_is("false no off 0")) refuse_value();
    return false;
  }
  bool set(const std::string& name, std::string value) {
    options_[name] = std::move(value);
    return true;
  }
  bool set_flag(const std::string& name) { return set(name, is_on() ? "yes" : "no"); }
  bool note_flag(const std::string& name) {
    noted_[name] = is_on();
    return true;
  }
  bool noted(const std::string& name, bool otherwise = false) const {
    return noted_.contains(name) ? noted_.at(name) : otherwise;
  }
  bool set_one_of(const std::string& name, std::string_view values) {
    value_ = replace_all(to_lower(value_), "_", "-");
    if (!value_is(values)) refuse_value();
    return set(name, value_);
  }

  [[noreturn]] void refuse() const {
    throw Error("unsupported_option", "decant cannot honour the connection option \"{}\"", name_)
        .help("remove it if the job does not depend on it; docs/databases.md lists the options");
  }
  [[noreturn]] void refuse_value() const {
    refuse_unset_variable(value_, "option " + name_);
    throw Error("unsupported_option", "decant cannot honour the connection option {}={}", name_,
                quoted_value(value_));
  }

  bool read_common() {
    const bool plain_odbc = address_.driver == Driver::Odbc && !written_.jdbc;
    if (is("password pwd")) {
      address_.password = value_;
    } else if (is("uid user") || (is("username") && !plain_odbc)) {
      address_.user = value_;
    } else if (address_.product == Product::Other) {
      return set(to_upper(key_), value_);
    } else if (is("host servername")) {
      address_.host = value_;
    } else if (is("port portnumber")) {
      written_.port = value_;
    } else if (is("database databasename dbname")) {
      address_.database = value_;
    } else {
      return false;
    }
    return true;
  }

  bool read_for_driver() {
    if (address_.driver == Driver::PostgreSql) return read_postgres();
    if (address_.driver == Driver::MySql) return read_mysql();
    if (address_.driver == Driver::Sqlite) return read_sqlite();
    if (address_.driver == Driver::HBase)
      return is("transport") && set_one_of(key_, "buffered framed http");
    if (address_.driver == Driver::Hive) return read_hive();
    if (is("driver dsn")) return set(to_upper(key_), value_);
    if (address_.product == Product::SqlServer) return read_sql_server();
    return address_.product == Product::Oracle && only_tunes(kOracleTuning);
  }

  bool add_server_setting(std::string_view name, std::string_view value) {
    const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), " ", "\\ ");
    server_settings_ += message(" -c {}={}", name, escaped);
    return true;
  }

  /// JDBC would cut a slow statement off then. Here it is SilenceWatch's patience.
  bool set_socket_timeout(int64_t millis_each) {
    constexpr int64_t kLongest = 2'000'000'000;
    const std::optional<int64_t> count = parse_integer(value_);
    if (!count) return true;
    return set("silence-ms",
               std::to_string(std::clamp<int64_t>(*count, 0, kLongest) * millis_each));
  }

  bool read_postgres() {
    if (is("sockettimeout")) return set_socket_timeout(1000);
    if (is(kLibpqKeywords)) return set(key_, value_);
    if (is("sslmode")) {
      return set_one_of(key_, "disable allow prefer require verify-ca verify-full");
    }
    if (is("ssl")) return note_flag("ssl");
    if (is("sslfactory")) {
      noted_["any certificate"] = value_.ends_with(".NonValidatingFactory");
      return noted("any certificate") || value_.ends_with(".LibPQFactory");
    }
    if (is("applicationname")) return set("application_name", value_);
    if (is("connecttimeout logintimeout")) return set("connect_timeout", value_);
    if (is("kerberosservername")) return set("krbsrvname", value_);
    if (is("channelbinding")) return set("channel_binding", value_);
    if (is("loadbalancehosts")) return set("load_balance_hosts", is_on() ? "random" : "disable");
    if (is("currentschema searchpath")) return add_server_setting("search_path", value_);
    if (is("readonly"))
      return !is_on() || add_server_setting("default_transaction_read_only", "on");
    if (is("autosave")) return value_is("never conservative");
    if (is("targetservertype")) {
      if (value_is("primary master")) return set("target_session_attrs", "read-write");
      if (value_is("secondary slave")) return set("target_session_attrs", "read-only");
      if (value_is("prefersecondary preferslave")) {
        return set("target_session_attrs", "prefer-standby");
      }
      return value_is("any");
    }
    return only_tunes(kPostgresTuning);
  }

  void settle_postgres_tls() {
    if (!server_settings_.empty()) options_["options"] += server_settings_;
    const bool redshift = address_.product == Product::Redshift;
    if (!noted("ssl", redshift && written_.jdbc)) return;
    // To the JDBC drivers, ssl=true also means that the certificate is checked.
    const bool checks = written_.jdbc && !noted("any certificate");
    options_.emplace("sslmode", !checks ? "require" : redshift ? "verify-ca" : "verify-full");
  }

  bool read_mysql() {
    if (is("sockettimeout")) return set_socket_timeout(1);
    if (is("sslmode ssl-mode ssl_mode")) {
      if (value_is("disable")) value_ = "disabled";
      if (value_is("trust")) value_ = "required";
      if (value_is("verify-full")) value_ = "verify-identity";
      return set_one_of("ssl-mode", "disabled preferred required verify-ca verify-identity");
    }
    if (is("usessl ssl")) return note_flag("ssl");
    if (is("requiressl verifyservercertificate trustservercertificate")) return note_flag(key_);
    if (is("ssl-ca ssl-cert ssl-key socket tls-version")) return set(key_, value_);
    if (is("serversslcert")) return set("ssl-ca", value_);
    if (is("localsocket")) return set("socket", value_);
    if (is("enabledtlsprotocols tlsversions")) return set("tls-version", value_);
    if (is("connecttimeout")) {
      return set("connect-timeout",
                 std::to_string((parse_integer(value_).value_or(0) + 999) / 1000));
    }
    if (is("zerodatetimebehavior")) {
      if (value_is("convert_to_null")) value_ = "converttonull";
      return set_one_of(key_, "exception converttonull round");
    }
    if (is("servertimezone connectiontimezone")) {
      if (value_is("local auto")) return true;
      if (value_is("server")) refuse_value();
      refuse_unset_variable(value_, "option " + name_);
      return set("servertimezone", Zone(value_).name());
    }
    if (is("uselegacydatetimecode usetimezone")) return note_flag(key_);
    if (is("sessionvariables connectioncollation")) return set(key_, value_);
    if (is("tinyint1isbit yearisdatetype allowmultiqueries useaffectedrows usecompression "
           "jdbccomplianttruncation")) {
      return set_flag(key_);
    }
    if (is("createdatabaseifnotexist transformedbitisboolean")) return !is_on();
    // People give the server's variables as options. Connector/J has no name with _ or -.
    const bool is_server_variable =
        key_.find_first_of("_-") != std::string::npos && !key_.starts_with("ssl");
    return only_tunes(kMySqlTuning) || (written_.jdbc && is_server_variable);
  }

  void settle_mysql() {
    // Connector/J's old date code ignores the server's zone unless it is told to use it.
    if (noted("uselegacydatetimecode") && !noted("usetimezone")) options_.erase("servertimezone");
    if (!noted("ssl", true)) {
      options_.emplace("ssl-mode", "disabled");
    } else if (noted("verifyservercertificate") ||
               (noted("ssl") && written_.mariadb && !noted("trustservercertificate")) ||
               (options_.contains("ssl-ca") && !noted("trustservercertificate"))) {
      options_.emplace("ssl-mode", "verify-ca");
    } else if (noted("ssl") || noted("requiressl")) {
      options_.emplace("ssl-mode", "required");
    }
  }

  bool read_sqlite() {
    if (is("date_class")) return set_one_of(key_, "integer text");
    if (is("date_precision")) return value_is("milliseconds");
    if (is("busy_timeout")) return parse_integer(value_) && set(key_, value_);
    if (is("foreign_keys recursive_triggers case_sensitive_like")) return set_flag(key_);
    if (is("journal_mode")) return set_one_of(key_, "delete truncate persist memory wal");
    if (is("synchronous")) return set_one_of(key_, "off normal full extra 0 1 2 3");
    return is("cache_size page_size shared_cache temp_store transaction_mode");
  }

  bool read_hive() {
    if (is("auth")) return set_one_of(key_, "nosasl plain none ldap");
    if (is("transportmode hive.server2.transport.mode hiveconf:hive.server2.transport.mode"))
      return set_one_of("transportmode", "binary http");
    if (is("httppath hive.server2.thrift.http.path hiveconf:hive.server2.thrift.http.path"))
      return set("httppath", value_.starts_with('/') ? value_.substr(1) : value_);
    if (is("ssl")) return set_flag(key_);
    if (is("saslqop")) return value_is("auth");
    if (is("ssl-ca staging principal hive.server2.proxy.user")) return set(key_, value_);
    if (key_.starts_with("hiveconf:") || key_.starts_with("hivevar:")) return set(name_, value_);
    if (!written_.jdbc && key_.find('.') != std::string::npos)
      return set("hiveconf:" + name_, value_);
    return only_tunes(kHiveTuning);
  }

  void settle_hive() {
    if (options_.contains("ssl-ca")) options_.emplace("ssl", "yes");
    if (!options_.contains("principal") || option(address_, "transportmode") == "http") return;
    throw Error("unsupported_option", "decant logs in to Hive with Kerberos only over HTTP")
        .help("use the server's HTTP port with transportMode=http, or a user and a password");
  }

  bool read_sql_server() {
    if (is("instance instancename")) return set("INSTANCE", value_);
    if (is("domain")) return set("DOMAIN", value_);
    if (is("integratedsecurity")) return !is_on() || set("TRUSTED_CONNECTION", "yes");
    if (is("authenticationscheme")) return value_is("javakerberos nativeauthentication");
    if (is("encrypt")) return value_is("strict") ? set("ENCRYPT", "strict") : set_flag("ENCRYPT");
    if (is("trustservercertificate multisubnetfailover")) return set_flag(to_upper(key_));
    if (is("hostnameincertificate applicationintent")) return set(to_upper(key_), value_);
    if (is("applicationname appname progname")) return set("APP", value_);
    if (is("workstationid wsid")) return set("WSID", value_);
    if (is("logintimeout")) return set("LOGINTIMEOUT", value_);
    if (is("ssl")) {  // jTDS
      if (!value_is("off request require authenticate")) refuse_value();
      if (value_is("request require")) set("TRUSTSERVERCERTIFICATE", "yes");
      return set("ENCRYPT", value_is("off") ? "no" : "yes");
    }
    return only_tunes(kSqlServerTuning);
  }

  WrittenAddress& written_;
  Address& address_;
  std::map<std::string, std::string>& options_;
  std::string name_;
  std::string key_;
  std::string value_;
  /// Flags whose meaning depends on others.
  std::map<std::string, bool> noted_;
  std::string server_settings_;
};

}  // namespace

void translate_settings(WrittenAddress& written) { Translator(written).translate(); }

std::string option(const Address& address, const std::string& name) {
  const auto found = address.options.find(name);
  return found == address.options.end() ? "" : found->second;
}

}  // namespace decant::db
