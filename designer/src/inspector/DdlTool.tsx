import { Play, TableProperties } from "lucide-react";
import { useState } from "react";
import { type Field, task } from "../api/tasks";
import { useAction } from "../api/useAction";
import { useLoad } from "../api/useLoad";
import type { ElementType } from "../catalog/catalog";
import { sameName, type Values } from "../document/drawing";
import { currentEdit } from "../document/store";
import { isOn, itemsOf, textOf } from "../document/values";
import { useForm } from "../forms/FormContext";
import { Button } from "../ui/Button";
import { CodeEditor } from "../ui/CodeEditor";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Empty";
import { Labelled } from "../ui/Labelled";
import { Notice, Problem } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { tableOf } from "./useFormFacts";

/** The incoming fields under the names of their columns, where the step's lists pair the two. */
function columnsOf(type: ElementType, values: Values, incoming: Field[]): Field[] {
  const pairs = type.options.filter(({ items }) => items.some(({ key }) => key === "column"));
  const listsFields = pairs.some(({ key }) => key !== "keys" && itemsOf(values[key]).length > 0);
  if (!listsFields || isOn(values["all_fields"])) return incoming;
  const columns = pairs
    .flatMap(({ key }) => itemsOf(values[key]))
    .flatMap((item) => {
      const name = textOf(item["column"]);
      const field = incoming.find((each) => sameName(each.name, textOf(item["field"]) || name));
      return field ? [{ ...field, name }] : [];
    });
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

const aColumnALine = (statement: string) =>
  `${statement.replace(/([(,]) ?(?=["`[])/g, "$1\n  ")};\n`;

interface Target {
  connection: string;
  table: string;
  fields: Field[];
}

function DdlDialog({ target, onClose }: { target: Target; onClose: () => void }) {
  const load = useLoad("ddl", (signal) =>
    task("ddl", { ...target, edit: currentEdit() }, { signal }),
  );
  const [edited, setEdited] = useState<string>();
  const { busy, error, attempt } = useAction();
  const sql = edited ?? load.value?.map(aColumnALine).join("") ?? "";
  const run = async () => {
    await task("execute", { connection: target.connection, sql, edit: currentEdit() });
    toast(`Ran the SQL on ${target.connection}`);
    onClose();
  };
  return (
    <Dialog
      title={`SQL for ${target.table}`}
      width={680}
      onClose={onClose}
      actions={
        <Button
          look="primary"
          icon={Play}
          busy={busy}
          disabled={sql.trim() === ""}
          onClick={() => attempt(run)}
        >
          Run the SQL
        </Button>
      }
    >
      <Loaded load={load}>
        {(statements) =>
          statements.length === 0 ? (
            <Notice tone="success">The table has a column for every field.</Notice>
          ) : (
            <CodeEditor label="Statements" language="sql" value={sql} onChange={setEdited} />
          )
        }
      </Loaded>
      <Problem problem={error} />
    </Dialog>
  );
}

/** For any step that writes rows to a table: the statements that make the table fit them. */
export function DdlTool({ type, values }: { type: ElementType; values: Values }) {
  const { connection, mainFields } = useForm();
  const [isOpen, setOpen] = useState(false);
  const table = tableOf(type, values);
  if (!type.sideEffects || type.source || !connection || !table || mainFields.length === 0)
    return null;
  return (
    <Labelled
      label="Target table"
      help="Shows the SQL that creates the table or adds its missing columns, before you run it."
    >
      <div className="row">
        <Button small icon={TableProperties} onClick={() => setOpen(true)}>
          Create or alter table…
        </Button>
      </div>
      {isOpen && (
        <DdlDialog
          target={{ connection, table, fields: columnsOf(type, values, mainFields) }}
          onClose={() => setOpen(false)}
        />
      )}
    </Labelled>
  );
}
