import { KeyRound, Table2 } from "lucide-react";
import { useState } from "react";
import { task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import type { Edit } from "../document/drawing";
import { RowsTable } from "../rows/RowsTable";
import { Empty, Loaded } from "../ui/Empty";
import { matches, SearchBox } from "../ui/SearchBox";
import { Segmented } from "../ui/Segmented";
import "./connections.css";

interface Props {
  connection: string;
  edit?: Edit;
}

function Columns({ table, ...place }: Props & { table: string }) {
  const load = useLoad(table, (signal) =>
    task("columns", { ...place, tables: [table] }, { signal }),
  );
  return (
    <Loaded load={load}>
      {([shape]) => (
        <div className="scroll">
          <table className="listing">
            <thead>
              <tr>
                <th>Column</th>
                <th>Type</th>
                <th>Read as</th>
                <th>NULL</th>
              </tr>
            </thead>
            <tbody>
              {shape?.columns.map(({ name, nativeType, type, nullable }) => (
                <tr key={name}>
                  <td>
                    {name}{" "}
                    {shape.key.includes(name) && (
                      <KeyRound size={12} className="accent" aria-label="Primary key" />
                    )}
                  </td>
                  <td>{nativeType}</td>
                  <td>{type}</td>
                  <td className="muted">{nullable ? "allowed" : "not allowed"}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Loaded>
  );
}

function FirstRows(props: Props & { table: string }) {
  const load = useLoad(props.table, (signal) => task("rows", props, { signal }));
  return <Loaded load={load}>{(rows) => <RowsTable table={rows} />}</Loaded>;
}

export function TableBrowser(place: Props) {
  const load = useLoad(place.connection, (signal) => task("tables", place, { signal }));
  const [query, setQuery] = useState("");
  const [table, setTable] = useState("");
  const [view, setView] = useState<"Rows" | "Columns">("Rows");
  const Details = view === "Rows" ? FirstRows : Columns;
  return (
    <div className="table-browser">
      <Loaded load={load}>
        {({ tables }) => (
          <>
            <div className="table-names">
              <SearchBox label="Search tables" value={query} onChange={setQuery} />
              <div className="scroll">
                {tables
                  .filter((name) => matches(name, query))
                  .map((name) => (
                    <button
                      key={name}
                      type="button"
                      className="list-row"
                      aria-current={name === table}
                      onClick={() => setTable(name)}
                    >
                      <Table2 size={14} className="muted" />
                      <span className="grow">{name}</span>
                    </button>
                  ))}
              </div>
            </div>
            <div className="table-details">
              {table === "" ? (
                <Empty
                  icon={Table2}
                  title={tables.length > 0 ? "Choose a table" : "This database has no tables"}
                />
              ) : (
                <>
                  <header className="row">
                    <h3 className="grow">{table}</h3>
                    <Segmented
                      label="View"
                      choices={["Rows", "Columns"]}
                      value={view}
                      onChange={setView}
                    />
                  </header>
                  <Details key={table} {...place} table={table} />
                </>
              )}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
