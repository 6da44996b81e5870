#include "db/session.h"
#include "options/injection_keys.h"
#include "sdk/database_link.h"
#include "sdk/step.h"
#include "sdk/transactions.h"
#include "steps/database/create_table_text.h"
#include "steps/database/table_options.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

using db::Product;

struct ListOptions {
  Text connection;
  Text schema;
  bool schema_from_field = false;
  std::string schema_field;
  bool with_schema = false;
  Text name_field = "name";
  Text kind_field;
  Text system_field;
  Text sql_field;
  bool catalogs = false;
  bool schemas = false;
  bool tables = true;
  bool views = false;
  bool procedures = false;
  bool synonyms = false;
};

void declare(ListOptions& list, Options& options) {
  const auto text = [&](Text& member, const char* key, const char* tag,
                        const char* injected) -> Option& {
    return options.text(member, key).xml(tag).injected(injected);
  };
  const auto flag = [&](bool& member, const char* key, const char* tag,
                        const char* injected) -> Option& {
    return options.flag(member, key).xml(tag).injected(injected);
  };
  declare_connection(list.connection, options);
  name_injection_keys(options, {{"connection", "CONNECTIONNAME"}});
  text(list.schema, "schema", "schemaname", "SCHEMANAME")
      .role(Role::Schema)
      .help("Lists only this one.");
  flag(list.schema_from_field, "schema_from_field", "dynamicSchema", "DYNAMICSCHEMA")
      .help("Lists for each row the schema that it names.");
  options.input_field(list.schema_field, "schema_field")
      .xml("schemaNameField|schenameNameField")
      .injected("SCHEMANAMEFIELD")
      .help("The field that does.");
  flag(list.with_schema, "with_schema", "addSchemaInOutput", "ADDSCHEMAINOUTPUT")
      .help("Puts the schema before the name of a table, view or synonym.");
  text(list.name_field, "name_field", "tablenamefieldname", "TABLENAMEFIELDNAME")
      .help("The new field for the name. That of a table is quoted where SQL needs it.");
  text(list.kind_field, "kind_field", "objecttypefieldname", "OBJECTTYPEFIELDNAME")
      .help("A new field that says TABLE, VIEW and so on.");
  text(list.system_field, "system_field", "issystemobjectfieldname", "ISSYSTEMOBJECTFIELDNAME")
      .help("A new Boolean field with Kettle's guess whether it is the server's own.");
  text(list.sql_field, "sql_field", "sqlcreationfieldname", "SQLCREATIONFIELDNAME")
      .help("A new field with a CREATE TABLE for a table like it.");
  flag(list.catalogs, "catalogs", "includeCatalog", "INCLUDECATALOG").help("Lists databases.");
  flag(list.schemas, "schemas", "includeSchema", "INCLUDESCHEMA").help("Lists schemas.");
  flag(list.tables, "tables", "includeTable", "INCLUDETABLE").help("Lists tables.");
  flag(list.views, "views", "includeView", "INCLUDEVIEW").help("Lists views.");
  flag(list.procedures, "procedures", "includeProcedure", "INCLUDEPROCEDURE")
      .help("Lists procedures and functions.");
  flag(list.synonyms, "synonyms", "includeSynonym", "INCLUDESYNONYM").help("Lists synonyms.");
}

/// Each gives a schema and a name. An empty one stands for nothing of that kind.
struct Queries {
  const char* catalogs = "";
  const char* schemas = "";
  const char* procedures = "";
  const char* synonyms = "";
};

Queries queries_for(Product product) {
  switch (product) {
    case Product::PostgreSql:
    case Product::Redshift:
      return {"SELECT '', current_database()",
              "SELECT '', nspname FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp)' ORDER BY 2",
              "SELECT '', proname FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace "
              "WHERE nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 2"};
    case Product::MySql:
      return {
          "SELECT '', schema_name FROM information_schema.schemata ORDER BY 2", "",
          "SELECT '', CONCAT(routine_schema, '.', routine_name) FROM information_schema.routines "
          "WHERE routine_schema = DATABASE() ORDER BY 2"};
    case Product::Oracle:
      return {"", "SELECT '', username FROM all_users ORDER BY 2",
              "SELECT DISTINCT '', object_name FROM user_procedures ORDER BY 2",
              "SELECT owner, synonym_name FROM all_synonyms ORDER BY 1, 2"};
    case Product::SqlServer:
      return {"SELECT '', name FROM sys.databases ORDER BY 2",
              "SELECT '', name FROM sys.schemas ORDER BY 2",
              "SELECT '', name FROM sys.objects WHERE type IN ('FN', 'P') ORDER BY 2",
              "SELECT SCHEMA_NAME(schema_id), name FROM sys.synonyms ORDER BY 1, 2"};
    default:
      return {};
  }
}

class ListTables : public Step {
 public:
  ListTables(ListOptions options, SchemaPtr added, SchemaPtr output)
      : options_(std::move(options)), rows_(std::move(added)), output_(std::move(output)) {}

  void start(StepContext& context) override { link_ = context.transactions().link(context.name()); }

  void consume(const Batch& batch, StepContext& context) override {
    if (!options_.schema_from_field) return;
    const size_t index = batch.schema()->index(options_.schema_field);
    const Column schemas =
        TextPrinter(batch.field(index), context.conventions()).print(batch.column(index));
    for (size_t row = 0; row < batch.rows(); ++row) {
      const Batch listed = list(std::string(schemas.text(row)), context.conventions());
      context.emit(batch.take(Rows(listed.rows(), row)).extended(output_, listed.stored()));
    }
  }

  void finish(StepContext& context) override {
    if (!options_.schema_from_field) context.emit(list(link_->use().schema, context.conventions()));
  }

 private:
  Batch list(const std::string& schema, const Conventions& conventions) {
    const Turn turn(*link_);
    db::Database& database = turn.database();
    product_ = database.address().product;
    const Queries queries = queries_for(product_);
    const auto add_all = [&](const char* kind, std::string_view sql) {
      if (sql.empty()) return;
      for (const std::vector<std::string>& row : db::texts_of(*database.query(sql))) {
        const bool has_schema = !row[0].empty();
        if (has_schema && !schema.empty() && row[0] != schema) continue;
        add(kind, row[1],
            has_schema && options_.with_schema ? turn.dialect().table(row[0], row[1]).sql : row[1]);
      }
    };
    if (options_.catalogs) add_all("CATALOG", queries.catalogs);
    if (options_.schemas && schema.empty()) add_all("SCHEMA", queries.schemas);
    if (options_.schemas && !schema.empty()) add("SCHEMA", schema, schema);
    const std::vector<db::TableInfo> tables = tables_in(database, schema);
    for (const db::TableInfo& table : tables) {
      if (options_.tables && !table.is_view) add_table(turn, table, conventions);
    }
    for (const db::TableInfo& table : tables) {
      if (!options_.views || !table.is_view) continue;
      add("VIEW", table.name,
          options_.with_schema ? turn.dialect().table(table.schema, table.name).sql : table.name);
    }
    if (options_.procedures) add_all("PROCEDURE", queries.procedures);
    if (options_.synonyms) add_all("SYNONYM", queries.synonyms);
    return rows_.finish();
  }

  std::vector<db::TableInfo> tables_in(db::Database& database, const std::string& schema) const {
    std::vector<db::TableInfo> tables;
    if (product_ != Product::MySql || schema.empty()) {
      tables = database.tables();
      if (!schema.empty() && product_ != Product::Sqlite) {
        std::erase_if(tables, [&](const db::TableInfo& table) { return table.schema != schema; });
      }
      return tables;
    }
    const auto reader = database.query("SHOW FULL TABLES FROM " + database.dialect().quote(schema));
    for (const std::vector<std::string>& row : db::texts_of(*reader)) {
      tables.push_back({schema, row[0], row[1] != "BASE TABLE"});
    }
    return tables;
  }

  void add_table(const Turn& turn, const db::TableInfo& table, const Conventions& conventions) {
    const db::Dialect& dialect = turn.dialect();
    const std::string name = options_.with_schema ? dialect.table(table.schema, table.name).sql
                                                  : dialect.name(table.name);
    if (options_.sql_field.empty()) return add("TABLE", table.name, name);
    const std::string prefix = table.schema.empty() ? "" : dialect.quote(table.schema) + ".";
    const db::TableInfo whole =
        turn.database().table({prefix + dialect.quote(table.name)}).value_or(table);
    std::vector<Field> fields;
    fields.reserve(whole.columns.size());
    for (const db::ColumnInfo& column : whole.columns) fields.push_back(column.field);
    const std::string sql = create_table_text(
        turn.database().address(), name, Schema(std::move(fields)), whole.primary_key, conventions);
    add("TABLE", table.name, name, Value::of_text(sql + ";"));
  }

  void add(const char* kind, const std::string& bare, const std::string& name,
           const Value& sql = Value()) {
    std::vector<Value> values = {Value::of_text(name)};
    if (!options_.kind_field.empty()) values.push_back(Value::of_text(kind));
    if (!options_.system_field.empty()) {
      const bool guesses = product_ == Product::MySql || product_ == Product::SqlServer;
      values.push_back(
          Value::of_boolean(guesses && (bare.starts_with("sys") || bare == "dtproperties")));
    }
    if (!options_.sql_field.empty()) values.push_back(sql);
    rows_.append_row(values);
  }

  ListOptions options_;
  BatchBuilder rows_;
  SchemaPtr output_;
  Product product_ = Product::Other;
  std::unique_ptr<DatabaseLink> link_;
};

Bound bind(const ListOptions& options, BindContext& context) {
  if (options.name_field.empty())
    throw Error("missing_option", "the step has no field for the names");
  if (options.schema_from_field && !context.input_was_empty())
    context.input()->index(options.schema_field);
  Schema added;
  Schema output = options.schema_from_field ? *context.input() : Schema();
  for (const Text* name :
       {&options.name_field, &options.kind_field, &options.system_field, &options.sql_field}) {
    if (name->empty()) continue;
    const Type type = name == &options.system_field ? Type::Boolean : Type::String;
    Field field = new_field(context.resolve(*name), type, context);
    if (type == Type::String && context.conventions().kettle) field.format.length = 500;
    added.add(field);
    output.add(std::move(field));
  }
  const SchemaPtr fields = share(std::move(output));
  return {fields, std::make_unique<ListTables>(options, share(std::move(added)), fields)};
}

std::vector<DatabaseUse> uses(const ListOptions& options, const Scope& scope) {
  const db::Address address = scope.address(options.connection);
  if (!options.sql_field.empty()) create_table_text(address, {}, {}, {}, scope.conventions());
  if (address.product == Product::Other &&
      (options.catalogs || options.schemas || options.procedures || options.synonyms)) {
    throw Error("unsupported_option",
                "decant lists only the tables and views of this kind of database");
  }
  return {{.connection = options.connection, .schema = scope.resolve(options.schema)}};
}

void describe(StepSpec<ListOptions>& step) {
  step.name = "list_tables";
  step.kettle = "GetTableNames";
  step.family = "Databases";
  step.summary = "Gives a row for each table of a database, or for each view, schema or procedure.";
  step.example = "- list_tables: {connection: shop, views: true}";
  step.filters = true;
  step.implement(declare, bind);
  step.uses_databases(uses);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
