import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * Runs each line of its input through HBase's own client, which does not use the gateway, and
 * answers with a line. Keys, families, qualifiers and values are in hex.
 *
 * <pre>
 * create TABLE FAMILY...
 * put TABLE KEY,FAMILY,QUALIFIER,VALUE[,TIMESTAMP]...
 * scan TABLE
 * </pre>
 */
public class HBaseClient {
  static final HexFormat HEX = HexFormat.of();

  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (var connection = ConnectionFactory.createConnection()) {
      for (String line; (line = input.readLine()) != null; ) {
        String[] words = line.split(" ");
        var name = TableName.valueOf(words[1]);
        switch (words[0]) {
          case "create" -> create(connection, name, words);
          case "put" -> put(connection, name, words);
          default -> System.out.print(scan(connection, name));
        }
        System.out.println();
      }
    }
  }

  static void create(Connection connection, TableName name, String[] words) throws Exception {
    var table = TableDescriptorBuilder.newBuilder(name);
    for (int i = 2; i < words.length; i++) {
      table.setColumnFamily(ColumnFamilyDescriptorBuilder.of(words[i]));
    }
    try (var admin = connection.getAdmin()) {
      if (!admin.tableExists(name)) admin.createTable(table.build());
    }
  }

  static void put(Connection connection, TableName name, String[] words) throws Exception {
    try (var mutator = connection.getBufferedMutator(name)) {
      for (int i = 2; i < words.length; i++) {
        String[] parts = words[i].split(",", -1);
        var put = new Put(HEX.parseHex(parts[0]));
        if (parts.length > 4) put.setTimestamp(Long.parseLong(parts[4]));
        put.addColumn(HEX.parseHex(parts[1]), HEX.parseHex(parts[2]), HEX.parseHex(parts[3]));
        mutator.mutate(put);
      }
    }
  }

  static String scan(Connection connection, TableName name) throws Exception {
    var cells = new StringJoiner(" ");
    try (var admin = connection.getAdmin()) {
      if (!admin.tableExists(name)) return "absent";
    }
    try (var rows = connection.getTable(name).getScanner(new Scan())) {
      for (var row : rows) {
        for (var cell : row.rawCells()) {
          cells.add(
              String.join(
                  ",",
                  HEX.formatHex(row.getRow()),
                  HEX.formatHex(CellUtil.cloneFamily(cell)),
                  HEX.formatHex(CellUtil.cloneQualifier(cell)),
                  HEX.formatHex(CellUtil.cloneValue(cell))));
        }
      }
    }
    return cells.toString();
  }
}
