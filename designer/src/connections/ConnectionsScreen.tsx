import { Database, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLoad } from "../api/useLoad";
import type { Connection, Drawing, Edit } from "../document/drawing";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Empty, Loaded } from "../ui/Empty";
import { Screen } from "../ui/Screen";
import { openProject, saveProject, summaryOf } from "./connection";
import { ConnectionDialog } from "./ConnectionDialog";
import { TableBrowser } from "./TableBrowser";

type Asking = { to: "edit"; old?: Connection } | { to: "remove"; old: Connection };

export function ConnectionsScreen() {
  const load = useLoad("project", openProject);
  const [chosen, setChosen] = useState("");
  const [asking, setAsking] = useState<Asking>();
  const close = () => setAsking(undefined);
  const save = async (project: Edit, drawing: Drawing, name: string) => {
    await saveProject(project, drawing).finally(load.reload);
    setChosen(name);
  };
  const add = (
    <Button
      look="primary"
      icon={Plus}
      disabled={!load.value}
      onClick={() => setAsking({ to: "edit" })}
    >
      New connection
    </Button>
  );
  const show = (project: Edit) => {
    const { connections } = project.drawing;
    const current = connections.find(({ name }) => name === chosen);
    if (connections.length === 0) {
      return (
        <div className="card fill">
          <Empty icon={Database} title="No connections yet">
            <p>
              Add a database once, and every pipeline and copy in this folder can use it by name.
            </p>
          </Empty>
        </div>
      );
    }
    return (
      <div className="master-detail">
        <div className="card master">
          {connections.map((connection) => (
            <button
              key={connection.name}
              type="button"
              className="list-row"
              aria-current={connection === current}
              onClick={() => setChosen(connection.name)}
            >
              <Database size={16} className="accent" />
              <span className="grow two-lines">
                <b>{connection.name}</b>
                <small>{summaryOf(connection)}</small>
              </span>
            </button>
          ))}
        </div>
        <div className="card detail">
          {current ? (
            <>
              <header className="row">
                <h2 className="grow">{current.name}</h2>
                <Button icon={Pencil} onClick={() => setAsking({ to: "edit", old: current })}>
                  Edit
                </Button>
                <Button
                  icon={Trash2}
                  label="Remove connection"
                  onClick={() => setAsking({ to: "remove", old: current })}
                />
              </header>
              <TableBrowser key={project.base + current.name} connection={current.name} />
            </>
          ) : (
            <Empty icon={Database} title="Choose a connection">
              <p>It connects, and shows its tables.</p>
            </Empty>
          )}
        </div>
      </div>
    );
  };
  const project = load.value;
  return (
    <Screen
      title="Connections"
      subtitle="Kept in decant.yaml. One of these takes the place of a file's own connection of the same name."
      actions={add}
    >
      <Loaded load={load}>{show}</Loaded>
      {project && asking?.to === "edit" && (
        <ConnectionDialog
          home={project}
          old={asking.old}
          onClose={close}
          onSave={(drawing, name) => save(project, drawing, name)}
        />
      )}
      {project && asking?.to === "remove" && (
        <Confirm
          title={`Remove ${asking.old.name}?`}
          action="Remove"
          onClose={close}
          onConfirm={() => {
            const connections = project.drawing.connections.filter(
              ({ name }) => name !== asking.old.name,
            );
            return save(project, { ...project.drawing, connections }, "");
          }}
        >
          Pipelines and saved jobs that use it will fail until there is another of that name.
        </Confirm>
      )}
    </Screen>
  );
}
