import type { Connection } from "../document/drawing";
import { Grid } from "../forms/Grid";
import { Labelled } from "../ui/Labelled";
import { DATABASES } from "./connection";

type TextKey = "name" | "url" | "server" | "port" | "database" | "user" | "password";

const BY_URL = "";
const URL_HELP =
  "Such as `postgresql://host/database`, `sqlite:shop.db`, `odbc:DSN=name`, or a JDBC URL.";
const PASSWORD_HELP =
  "It is kept in the file as typed. `${NAME}` takes it from a variable instead.";
const ATTRIBUTE_KEYS = ["name", "value"] as const;

interface Props {
  connection: Connection;
  onChange: (connection: Connection) => void;
}

export function ConnectionFields({ connection, onChange }: Props) {
  const type = connection.url ? BY_URL : connection.type;
  const field = (key: TextKey, label: string, placeholder = "", help = "") => (
    <Labelled label={label} help={help}>
      <input
        aria-label={label}
        type={key === "password" && !connection.password.startsWith("${") ? "password" : undefined}
        autoComplete={key === "password" ? "new-password" : "off"}
        spellCheck={false}
        placeholder={placeholder}
        value={connection[key]}
        onChange={({ target }) => onChange({ ...connection, [key]: target.value })}
      />
    </Labelled>
  );
  const setType = (next: string) => {
    const cleared =
      next === BY_URL || next === "SQLITE" ? { server: "", port: "", database: "" } : {};
    onChange({
      ...connection,
      ...cleared,
      type: next,
      url: "",
      access: next && (connection.access || "Native"),
    });
  };
  return (
    <>
      <div className="columns">
        {field("name", "Name", "warehouse")}
        <Labelled label="Kind">
          <select aria-label="Kind" value={type} onChange={({ target }) => setType(target.value)}>
            {[...new Set([...Object.keys(DATABASES), BY_URL, type])].map((each) => (
              <option key={each} value={each}>
                {DATABASES[each]?.title ?? (each || "Any, by its URL")}
              </option>
            ))}
          </select>
        </Labelled>
      </div>
      {type === BY_URL && field("url", "URL", "", URL_HELP)}
      {type === "SQLITE" && field("database", "File", "shop.db")}
      {type !== BY_URL && type !== "SQLITE" && (
        <div className="columns server">
          {field("server", "Host", "localhost")}
          {field("port", "Port", DATABASES[type]?.port)}
          {field("database", "Database")}
        </div>
      )}
      {type !== "SQLITE" && (
        <div className="columns">
          {field("user", "User")}
          {field("password", "Password", "", PASSWORD_HELP)}
        </div>
      )}
      <details className="section">
        <summary>
          Kettle's settings <small>{connection.attributes.length || ""}</small>
        </summary>
        {type !== BY_URL && (
          <Labelled
            label="Access"
            help="With ODBC or JNDI, the database is the name of a data source."
          >
            <select
              aria-label="Access"
              value={connection.access}
              onChange={({ target }) => onChange({ ...connection, access: target.value })}
            >
              {[...new Set(["Native", "ODBC", "JNDI", connection.access])].map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          </Labelled>
        )}
        <Grid
          label="Attributes"
          headings={[{ title: "Code", width: "wide" }, { title: "Value" }]}
          rows={connection.attributes}
          emptyRow={{ name: "", value: "" }}
          onChange={(attributes) => onChange({ ...connection, attributes })}
          withText={(row, column, text) => ({ ...row, [ATTRIBUTE_KEYS[column] ?? "value"]: text })}
          cell={(row, column, label, change) => {
            const key = ATTRIBUTE_KEYS[column] ?? "value";
            return (
              <input
                aria-label={label}
                value={row[key]}
                onChange={({ target }) => change({ ...row, [key]: target.value })}
              />
            );
          }}
        />
      </details>
    </>
  );
}
