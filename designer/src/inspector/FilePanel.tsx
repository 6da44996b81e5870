import { Database, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type OptionSpec, typeOf } from "../catalog/catalog";
import { useCheck } from "../checking/useCheck";
import { summaryOf } from "../connections/connection";
import { ConnectionDialog } from "../connections/ConnectionDialog";
import { type Connection, type Drawing, sameName, type Values } from "../document/drawing";
import { change, useEdit } from "../document/store";
import { itemsOf, textOf } from "../document/values";
import { Grid } from "../forms/Grid";
import { Button } from "../ui/Button";
import { Labelled } from "../ui/Labelled";
import { Switch } from "../ui/Switch";
import { Panel } from "./Panel";

const PARAMETER_KEYS = ["name", "default", "description"] as const;

const set = (parts: Partial<Drawing>) =>
  change((now) => ({ ...now, ...parts }), Object.keys(parts).join());

/** Points the steps that used a connection at its new name. */
function withConnectionRenamed(drawing: Drawing, from: string, to: string): Drawing {
  const renamed = (specs: OptionSpec[], values: Values): Values => {
    const revised = { ...values };
    for (const { key, kind, role, items } of specs) {
      const value = values[key];
      if (kind === "list" && Array.isArray(value)) {
        revised[key] = itemsOf(value).map((item) => renamed(items, item));
      } else if (role === "connection" && sameName(textOf(value), from)) {
        revised[key] = to;
      }
    }
    return revised;
  };
  const elements = drawing.elements.map((element) => {
    const specs = typeOf(drawing.kind, element)?.options ?? [];
    return { ...element, options: element.options && renamed(specs, element.options) };
  });
  return from === to ? drawing : { ...drawing, elements };
}

function FileConnections() {
  const edit = useEdit();
  const { connections } = edit.drawing;
  const overriding = useCheck((check) => check.projectConnections);
  const [editing, setEditing] = useState<{ old?: Connection }>();
  return (
    <Labelled label="Connections" help="Those of the project can be used here too.">
      {connections.map((connection, index) => (
        <div key={index} className="row file-connection">
          <Database size={16} className="accent" />
          <span className="grow two-lines">
            <b>{connection.name}</b>
            <small>
              {overriding.some((name) => sameName(name, connection.name))
                ? "The project's connection takes its place"
                : summaryOf(connection)}
            </small>
          </span>
          <Button
            look="quiet"
            small
            icon={Pencil}
            label={`Edit ${connection.name}`}
            onClick={() => setEditing({ old: connection })}
          />
          <Button
            look="quiet"
            small
            icon={Trash2}
            label={`Remove ${connection.name}`}
            onClick={() => set({ connections: connections.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <div className="row">
        <Button small icon={Plus} onClick={() => setEditing({})}>
          Add connection
        </Button>
      </div>
      {editing && (
        <ConnectionDialog
          home={edit}
          old={editing.old}
          onClose={() => setEditing(undefined)}
          onSave={(drawing, name) =>
            change(() => withConnectionRenamed(drawing, editing.old?.name ?? name, name))
          }
        />
      )}
    </Labelled>
  );
}

/** What belongs to the whole transformation or job. */
export function FilePanel({ onClose }: { onClose: () => void }) {
  const { drawing } = useEdit();
  return (
    <Panel heading="Settings" onClose={onClose}>
      <Labelled label="Name">
        <input
          aria-label="Name"
          value={drawing.name}
          onChange={({ target }) => set({ name: target.value })}
        />
      </Labelled>
      <Labelled label="Description">
        <textarea
          aria-label="Description"
          rows={2}
          value={drawing.description}
          onChange={({ target }) => set({ description: target.value })}
        />
      </Labelled>
      <Labelled label="Parameters" help="Each is a variable, `${NAME}`, that a run can set.">
        <Grid
          label="Parameters"
          headings={[{ title: "Name" }, { title: "Default" }, { title: "Description" }]}
          rows={drawing.parameters}
          emptyRow={{ name: "", default: "", description: "" }}
          onChange={(parameters) => set({ parameters })}
          withText={(row, column, text) => ({
            ...row,
            [PARAMETER_KEYS[column] ?? "description"]: text,
          })}
          cell={(row, column, label, changeRow) => {
            const key = PARAMETER_KEYS[column] ?? "description";
            return (
              <input
                aria-label={label}
                value={row[key]}
                onChange={({ target }) => changeRow({ ...row, [key]: target.value })}
              />
            );
          }}
        />
      </Labelled>
      <FileConnections />
      {drawing.kind === "transformation" && drawing.kettleBehaviour && (
        <Labelled
          label="Database transactional"
          help="Kettle's setting: all steps share one connection to each database."
        >
          <Switch
            label="Database transactional"
            checked={drawing.uniqueConnections}
            onChange={(uniqueConnections) => set({ uniqueConnections })}
          />
        </Labelled>
      )}
    </Panel>
  );
}
