import { Plus, TableProperties } from "lucide-react";
import { useState } from "react";
import { useLoad } from "../api/useLoad";
import { useCheck } from "../checking/useCheck";
import { change, useEdit } from "../document/store";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { Suggest } from "../ui/Suggest";
import { Switch } from "../ui/Switch";
import { openProject, saveProject } from "./connection";
import { ConnectionDialog } from "./ConnectionDialog";
import { TableBrowser } from "./TableBrowser";

/** Adds a connection to the project, or to the open file as Kettle would. */
function NewConnection({
  onAdded,
  onClose,
}: {
  onAdded: (name: string) => void;
  onClose: () => void;
}) {
  const edit = useEdit();
  const project = useLoad("project", openProject).value;
  const [wantsShared, setWantsShared] = useState(edit.syntax === "yaml");
  const shared = wantsShared ? project : undefined;
  return (
    <ConnectionDialog
      home={shared ?? edit}
      onClose={onClose}
      onSave={async (drawing, name) => {
        if (shared) await saveProject(shared, drawing);
        onAdded(name);
        if (!shared) change((now) => ({ ...now, connections: drawing.connections }));
      }}
    >
      {project && (
        <Labelled
          label="Share with the project"
          help="Keeps it in `decant.yaml`, for every file. Spoon does not look there."
        >
          <Switch label="Share with the project" checked={wantsShared} onChange={setWantsShared} />
        </Labelled>
      )}
    </ConnectionDialog>
  );
}

interface Props {
  label: string;
  value: string;
  variables: string[];
  onChange: (value: string) => void;
}

export function ConnectionControl(props: Props) {
  const edit = useEdit();
  const { fileConnections, projectConnections } = useCheck();
  const [dialog, setDialog] = useState<"new" | "tables">();
  const close = () => setDialog(undefined);
  const suggestions = [...new Set([...projectConnections, ...fileConnections])].map((value) => {
    return { value, detail: projectConnections.includes(value) ? "project" : "this file" };
  });
  return (
    <div className="with-button">
      <Suggest {...props} suggestions={suggestions} />
      {props.value && (
        <Button
          look="quiet"
          small
          icon={TableProperties}
          label="Browse tables"
          onClick={() => setDialog("tables")}
        />
      )}
      <Button
        look="quiet"
        small
        icon={Plus}
        label="New connection"
        onClick={() => setDialog("new")}
      />
      {dialog === "new" && <NewConnection onAdded={props.onChange} onClose={close} />}
      {dialog === "tables" && (
        <Dialog title={`Tables of ${props.value}`} width={1000} onClose={close}>
          <TableBrowser connection={props.value} edit={edit} />
        </Dialog>
      )}
    </div>
  );
}
