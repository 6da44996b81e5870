import { Table2 } from "lucide-react";
import { useState } from "react";
import { task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import { Button } from "../ui/Button";
import { Empty, Loaded } from "../ui/Empty";
import { matches, SearchBox } from "../ui/SearchBox";

interface Props {
  source: string;
  chosen: string[];
  onChange: (tables: string[]) => void;
}

export function TablesStep({ source, chosen, onChange }: Props) {
  const load = useLoad(source, (signal) => task("tables", { connection: source }, { signal }));
  const [query, setQuery] = useState("");
  const show = ({ tables }: { tables: string[] }) => {
    if (tables.length === 0) return <Empty icon={Table2} title={`${source} has no tables`} />;
    const shown = tables.filter((name) => matches(name, query));
    const hasAll = shown.every((name) => chosen.includes(name));
    const set = (names: string[], on: boolean) =>
      onChange(tables.filter((name) => (names.includes(name) ? on : chosen.includes(name))));
    return (
      <>
        <div className="row">
          <SearchBox label="Search tables" value={query} onChange={setQuery} />
          <Button onClick={() => set(shown, !hasAll)}>
            {hasAll ? "Select none" : "Select all"}
          </Button>
          <span className="spacer" />
          <span className="muted">
            {chosen.length} of {tables.length} selected
          </span>
        </div>
        <div className="table-choices">
          {shown.map((name) => (
            <label key={name} className="list-row">
              <input
                type="checkbox"
                checked={chosen.includes(name)}
                onChange={({ target }) => set([name], target.checked)}
              />
              <span className="grow">{name}</span>
            </label>
          ))}
        </div>
      </>
    );
  };
  return <Loaded load={load}>{show}</Loaded>;
}
