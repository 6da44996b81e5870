#include "db/credentials.h"

#include <gtest/gtest.h>

namespace decant::db {
namespace {

TEST(Credentials, StripsEachWrittenPasswordAndNothingElse) {
  const std::pair<const char*, const char*> cases[] = {
      {"postgresql://u:p@ss/w:rd@h:5/d", "postgresql://u@h:5/d"},
      {"mysql://h/d?user=u&password=a%26b&useSSL=true", "mysql://h/d?user=u&useSSL=true"},
      {"jdbc:postgresql://u:a@h/d?PASSWORD=b&sslpassword=c", "jdbc:postgresql://u@h/d"},
      {"jdbc:postgresql:d?password=a", "jdbc:postgresql:d"},
      {"odbc:DSN=x;PWD={a;}}b};UID=u", "odbc:DSN=x;UID=u"},
      {"odbc:Pwd = a?b;DRIVER={x;pwd=y}", "odbc:DRIVER={x;pwd=y}"},
      {"odbc:x;PWD=a", "odbc:x"},
      {"jdbc:sqlserver://h;user=u;password=a@b:c;", "jdbc:sqlserver://h;user=u;"},
      {"sqlserver://u:a@h/d", "sqlserver://u@h/d"},
      {"jdbc:oracle:thin:u/a@//h:1521/s", "jdbc:oracle:thin:u@//h:1521/s"},
      {"oracle://u:a@h/s", "oracle://u@h/s"},
  };
  for (const auto& [url, stripped] : cases) {
    EXPECT_EQ(strip_passwords(url).url, stripped);
    EXPECT_EQ(parse_url(strip_passwords(url).url).password, "") << url;
  }
}

TEST(Credentials, APasswordIsNotTakenForADatabase) {
  EXPECT_THROW(parse_url("postgresql:/u:secret@h/d"), Error);
}

TEST(Credentials, KeepsVariablesAndPaths) {
  for (const char* text :
       {"postgresql://u:${KEY}@h:5/d", "mysql://u@h:5/d?password=${KEY}", "odbc:x;PWD={${KEY}}",
        "jdbc:oracle:thin:@//h:1521/s", "sqlite:///a:b@c.db", "/data/a:b@c", "dw"}) {
    EXPECT_EQ(strip_passwords(text).url, text);
  }
}

}  // namespace
}  // namespace decant::db
