import { PlugZap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { failure } from "../api/client";
import { task } from "../api/tasks";
import { useAction } from "../api/useAction";
import { useLoad } from "../api/useLoad";
import { type Connection, type Drawing, type Edit, sameName } from "../document/drawing";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { Notice, Problem } from "../ui/Notice";
import { DATABASES, NO_CONNECTION, withConnection } from "./connection";
import { ConnectionFields } from "./ConnectionFields";

// Under its own name, a connection of the project could take its place in the test.
const TESTED = "the connection under test";

interface Props {
  /** The file that holds it, or will. */
  home: Edit;
  old?: Connection;
  onSave: (drawing: Drawing, name: string) => Promise<void> | void;
  onClose: () => void;
  children?: ReactNode;
}

function completed(connection: Connection): Connection {
  const usual = connection.url ? "" : DATABASES[connection.type]?.port;
  const name = connection.name.trim();
  if (!usual || connection.access !== "Native") return { ...connection, name };
  return {
    ...connection,
    name,
    server: connection.server || "localhost",
    port: connection.port || usual,
  };
}

export function ConnectionDialog({ home, old, onSave, onClose, children }: Props) {
  const [typed, setTyped] = useState(
    old ?? { ...NO_CONNECTION, type: "POSTGRESQL", access: "Native" },
  );
  const [tested, setTested] = useState<Connection>();
  const saving = useAction();
  const connection = completed(typed);
  const test = useLoad(tested === typed ? JSON.stringify(typed) : null, (signal) => {
    const drawing = withConnection(home.drawing, old, { ...connection, name: TESTED });
    return task("tables", { connection: TESTED, edit: { ...home, drawing } }, { signal });
  });
  const save = async () => {
    if (connection.name === "") throw failure("bad_name", "the connection needs a name");
    if (
      home.drawing.connections.some((each) => each !== old && sameName(each.name, connection.name))
    ) {
      throw failure("bad_name", `there is a connection “${connection.name}” already`);
    }
    await onSave(withConnection(home.drawing, old, connection), connection.name);
    onClose();
  };
  return (
    <Dialog
      title={old ? "Edit connection" : "New connection"}
      width={560}
      onClose={onClose}
      onSubmit={() => saving.attempt(save)}
      aside={
        <Button
          icon={PlugZap}
          busy={test.loading}
          onClick={() => {
            setTested(typed);
            test.reload();
          }}
        >
          Test
        </Button>
      }
      actions={
        <Button look="primary" type="submit" busy={saving.busy}>
          {old ? "Apply" : "Add connection"}
        </Button>
      }
    >
      <ConnectionFields connection={typed} onChange={setTyped} />
      {children}
      {!test.loading && test.value && (
        <Notice tone="success">
          Connected to {test.value.place}, which has {counted(test.value.tables.length, "table")}.
        </Notice>
      )}
      <Problem problem={saving.error ?? (test.loading ? undefined : test.error)} />
    </Dialog>
  );
}
