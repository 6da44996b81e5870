#include "base/kettle_password.h"
#include "db/odbc/connection_string.h"
#include "scratch_database.h"

namespace decant::db {
namespace {

using Options = std::map<std::string, std::string>;

Variables variables_of(const Options& values) {
  Variables variables;
  for (const auto& [name, value] : values) variables.set(name, value);
  return variables;
}

Address kettle(const std::string& type, const std::string& database,
               const std::map<std::string, Text>& attributes = {}) {
  return address_of(
      {.type = type, .server = "db", .database = database, .user = "ann", .attributes = attributes},
      {});
}

TEST(DatabaseAddress, SplitsUrls) {
  const Address address = parse_url("postgres://a%40b:x%2Fy@z@[::1]:6543/my%20db?sslmode=require");
  EXPECT_EQ(address.password, "x/y@z");
  EXPECT_EQ(address.display(), "postgresql://a@b@[::1]:6543/my db");
  EXPECT_EQ(address.options, (Options{{"sslmode", "require"}}));
  EXPECT_EQ(parse_url("jdbc:mariadb://h/d?user=u&password=p+q").password, "p q");
  EXPECT_EQ(parse_url("odbc:Driver=x;Server=h;Port=7").display(), "odbc:DRIVER=x;SERVER=h;PORT=7");
  EXPECT_EQ(parse_url("jdbc:redshift://h/d").display(), "redshift://h:5439/d");
  EXPECT_EQ(parse_url("jdbc:postgresql:shop").database, "shop");
  EXPECT_EQ(parse_url("postgresql://a:1,b:2/d").options.at("port"), "1,2");
  EXPECT_EQ(parse_url("sqlite:///var/a.db").database, "/var/a.db");
  EXPECT_EQ(parse_url("sqlite:a.db").session_key(), parse_url("jdbc:sqlite:./a.db").session_key());
  EXPECT_FAILS(parse_url("jdbc:db2://h/d"), "unsupported_database: decant has no driver for db2");
}

TEST(DatabaseAddress, KeepsAMisplacedPasswordOutOfErrors) {
  for (const char* url : {"mysql://ann:hun?ter2@h/d", "mysql://ann:hunter2/d", "ann:hunter2@h"}) {
    const std::string error = failure([&] { parse_url(url); });
    EXPECT_TRUE(error.starts_with("bad_address")) << error;
    EXPECT_EQ(error.find("ter2"), std::string::npos) << error;
  }
}

TEST(DatabaseAddress, SubstitutesVariablesAfterSplitting) {
  const Variables variables = variables_of({{"P", "a@b/c:d?e%41&"},
                                            {"PLACE", "h:7/d"},
                                            {"URL", "mysql://u@h/d"},
                                            {"E", "Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde"}});
  const Address address = address_of({.url = "postgresql://u:${P}@${PLACE}"}, variables);
  EXPECT_EQ(address.password, "a@b/c:d?e%41&");
  EXPECT_EQ(address.display(), "postgresql://u@h:7/d");
  EXPECT_EQ(address_of({.url = "jdbc:mysql://h/d?password=%%P%%"}, variables).password,
            address.password);
  EXPECT_EQ(address_of({.url = "odbc:DSN=x;PWD={${P}}"}, variables).password, address.password);
  EXPECT_EQ(address_of({.url = "${URL}", .password = "${E}"}, variables).password, "password");
}

TEST(DatabaseAddress, ReportsUnsetVariablesOnlyAfterWhatIsUnsupported) {
  EXPECT_FAILS(address_of({.url = "${NONE}"}, {}), "unset_variable");
  EXPECT_FAILS(address_of({.type = "MYSQL", .port = "${PORT}"}, {}),
               "unset_variable: variable \"PORT\"");
  EXPECT_FAILS(kettle("MYSQL", "${DB}"), "unset_variable");
  EXPECT_FAILS(kettle("DB2", "${DB}"), "unsupported_database");
  EXPECT_FAILS(
      kettle("MYSQL", "${DB}", {{"EXTRA_OPTION_MYSQL.padCharsWithSpace", "true"}}),
      "unsupported_option: decant cannot honour the connection option \"padCharsWithSpace\"");
}

TEST(DatabaseAddress, RevealsKettlesPasswords) {
  EXPECT_EQ(reveal_password("Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde"), "password");
  EXPECT_EQ(reveal_password("Encrypted -2be98afc86aa7f2e4cb79ce2ce879f3ed"), "été");
  EXPECT_EQ(reveal_password("Encrypted "), "");
  EXPECT_EQ(reveal_password("plain"), "plain");
}

TEST(DatabaseAddress, TakesOnlyTheOptionsOfItsOwnType) {
  const Address address = kettle("MARIADB", "shop?tinyInt1isBit=false",
                                 {{"PORT_NUMBER", "3307"},
                                  {"EXTRA_OPTION_MYSQL.useCursorFetch", "true"},
                                  {"EXTRA_OPTION_MYSQL.net_write_timeout", "1800"},
                                  {"EXTRA_OPTION_MYSQL.zeroDateTimeBehavior", "CONVERT_TO_NULL"},
                                  {"EXTRA_OPTION_INFOBRIGHT.unknown", "1"},
                                  {"SUPPORTS_BOOLEAN_DATA_TYPE", "Y"}});
  EXPECT_EQ(address.display(), "mysql://ann@db:3307/shop");
  EXPECT_EQ(address.options,
            (Options{{"tinyint1isbit", "no"}, {"zerodatetimebehavior", "converttonull"}}));
  EXPECT_TRUE(address.kettle.booleans);
  EXPECT_FALSE(address.kettle.timestamps);
  EXPECT_EQ(kettle("GENERIC", "", {{"CUSTOM_URL", "jdbc:postgresql://h/d"}}).display(),
            "postgresql://ann@h:5432/d");
  EXPECT_EQ(address_of({.type = "DB2", .access = "ODBC", .database = "books"}, {}).display(),
            "odbc:books");
}

TEST(DatabaseAddress, NeverWeakensTls) {
  const auto mode = [](const std::string& url) { return parse_url(url).options.rbegin()->second; };
  EXPECT_EQ(mode("jdbc:postgresql://h/d?ssl=true"), "verify-full");
  EXPECT_EQ(
      mode("jdbc:postgresql://h/d?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory"),
      "require");
  EXPECT_EQ(mode("jdbc:mysql://h/d?useSSL=true"), "required");
  EXPECT_EQ(mode("jdbc:mysql://h/d?useSSL=true&verifyServerCertificate=true"), "verify-ca");
  EXPECT_EQ(mode("jdbc:mysql://h/d?useSSL=false&sslMode=VERIFY_IDENTITY"), "verify-identity");
  EXPECT_EQ(mode("jdbc:mariadb://h/d?useSsl=true"), "verify-ca");
  EXPECT_FAILS(parse_url("jdbc:mysql://h/d?trustCertificateKeyStoreUrl=file:a.jks"),
               "unsupported_option");
}

TEST(DatabaseAddress, BuildsOracleAndSqlServerStrings) {
  const Lines drivers = {"ODBC Driver 17 for SQL Server", "ODBC Driver 18 for SQL Server",
                         "FreeTDS", "Oracle 21 ODBC driver"};
  const auto text = [&](const Address& address) {
    return odbc::connection_string(address, drivers);
  };
  const std::string oracle = "DRIVER=Oracle 21 ODBC driver;DBQ=";
  const std::string place =
      oracle + "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=db)(PORT=1521))(CONNECT_DATA=(";
  EXPECT_EQ(text(kettle("ORACLE", "XE")), place + "SID=XE)));UID=ann;");
  EXPECT_EQ(text(kettle("ORACLE", "/pdb")), place + "SERVICE_NAME=pdb)));UID=ann;");
  EXPECT_EQ(text(parse_url("oracle://db/pdb")), place + "SERVICE_NAME=pdb)));");
  EXPECT_EQ(text(parse_url("jdbc:oracle:thin:ann/x@db:1521:XE")),
            place + "SID=XE)));PWD=x;UID=ann;");
  EXPECT_EQ(text(parse_url("jdbc:oracle:thin:@(DESCRIPTION=(A=b))")),
            oracle + "(DESCRIPTION=(A=b));");
  EXPECT_EQ(
      text(kettle("MSSQLNATIVE", "dw",
                  {{"EXTRA_OPTION_MSSQL.instance", "BI"}, {"MSSQLUseIntegratedSecurity", "true"}})),
      R"(DRIVER=ODBC Driver 18 for SQL Server;DATABASE=dw;ENCRYPT=no;SERVER=db\BI;TRUSTED_CONNECTION=yes;)");
  EXPECT_EQ(
      text(parse_url("jdbc:jtds:sqlserver://db:1500/dw;domain=CORP;user=ann;password={a;}}b}")),
      R"(DRIVER=FreeTDS;DATABASE=dw;PWD={a;}}b};SERVER=db,1500;UID=CORP\ann;)");
  EXPECT_FAILS(odbc::connection_string(parse_url("sqlserver://db/dw"), {}),
               "install Microsoft's ODBC Driver 18");
}

TEST(SqlDialect, QuotesNamesAsKettleDoes) {
  const Dialect dialect(kettle("POSTGRESQL", "d", {{"PREFERRED_SCHEMA_NAME", "Sales"}}));
  EXPECT_EQ(dialect.name("Amount"), "Amount");
  EXPECT_EQ(dialect.name("Name"), "\"Name\"");
  EXPECT_EQ(dialect.name("a.b"), "\"a.b\"");
  EXPECT_EQ(dialect.name("a.\"B c\""), "a.\"B c\"");
  EXPECT_EQ(dialect.name("x\"; drop"), "\"x\"\"; drop\"");
  EXPECT_EQ(dialect.parts(dialect.table("", "Order")), (Lines{"sales", "Order"}));
}

TEST(SqlDialect, SkipsQuotesAndComments) {
  const Dialect postgres(parse_url("postgresql://h/d"));
  EXPECT_EQ(postgres.split_script("a ';' $x$;$x$ E'\\';' /* /* ; */ ; */;; -- c;\n b; -- end"),
            (Lines{"a ';' $x$;$x$ E'\\';' /* /* ; */ ; */", "-- c;\n b"}));
  EXPECT_EQ(postgres.parameter_marks("? '?' ?? \"?\" ?"), (std::vector<size_t>{0, 13}));
  EXPECT_EQ(postgres.words("FROM \"My T\" 'x' -- y"), (Lines{"from", "my t"}));
  EXPECT_EQ(Dialect(parse_url("mysql://h/d"))
                .split_script("--it's\nselect 1--2, '\\';' # ;\n; /*!1 b */"),
            (Lines{"select 1--2, '\\';' # ;", "/*!1 b */"}));
  EXPECT_EQ(Dialect(parse_url("sqlite:a"))
                .split_script("create trigger t after insert on a begin x; end; y")
                .size(),
            2);
}

}  // namespace
}  // namespace decant::db
