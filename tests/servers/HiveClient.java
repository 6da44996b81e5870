import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HexFormat;

/** Runs each line of its input through Hive's JDBC driver, and answers with a line of JSON. */
public class HiveClient {
  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (var connection = DriverManager.getConnection(arguments[0], "tester", "")) {
      for (String sql; (sql = input.readLine()) != null; ) {
        try (Statement statement = connection.createStatement()) {
          System.out.println(statement.execute(sql) ? rows(statement.getResultSet()) : "[]");
        } catch (SQLException error) {
          System.out.println(json(error.getMessage()));
        }
      }
    }
  }

  static String rows(ResultSet result) throws SQLException {
    var rows = new java.util.StringJoiner(",", "[", "]");
    while (result.next()) {
      var cells = new java.util.StringJoiner(",", "[", "]");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        boolean isBinary = result.getMetaData().getColumnType(i) == Types.BINARY;
        Object bytes = isBinary ? result.getObject(i) : null;
        cells.add(json(bytes != null ? HexFormat.of().formatHex((byte[]) bytes) : result.getString(i)));
      }
      rows.add(cells.toString());
    }
    return rows.toString();
  }

  static String json(String text) {
    if (text == null) return "null";
    var quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray()) quoted.append(String.format("\\u%04x", (int) letter));
    return quoted + "\"";
  }
}
