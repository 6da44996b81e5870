import { Database, FolderOpen, Plus } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { useLoad } from "../api/useLoad";
import { FileBrowser } from "../browser/FileBrowser";
import { openProject, saveProject, summaryOf } from "../connections/connection";
import { ConnectionDialog } from "../connections/ConnectionDialog";
import { Loaded } from "../ui/Empty";
import type { Place } from "./plan";

interface Props {
  place?: Place;
  onChange: (place: Place) => void;
}

/** Chooses one end of a copy. */
export function PlaceStep({ place, onChange }: Props) {
  const [dialog, setDialog] = useState<"connection" | "folder">();
  const close = () => setDialog(undefined);
  // A decant.yaml above the folder gives names, and cannot be opened.
  const load = useLoad("places", () =>
    Promise.all([call<string[]>("connections"), openProject().catch(() => undefined)]),
  );
  return (
    <Loaded load={load}>
      {([names, project]) => (
        <div className="places">
          {names.map((name) => {
            const connection = project?.drawing.connections.find((each) => each.name === name);
            return (
              <button
                key={name}
                type="button"
                className="choice"
                aria-label={name}
                aria-pressed={place?.name === name}
                onClick={() => onChange({ isFolder: false, name })}
              >
                <Database size={18} className="accent" />
                <span className="two-lines">
                  <b>{name}</b>
                  <small>{connection && summaryOf(connection)}</small>
                </span>
              </button>
            );
          })}
          <button
            type="button"
            className="choice"
            aria-pressed={place?.isFolder === true}
            onClick={() => setDialog("folder")}
          >
            <FolderOpen size={18} className="accent" />
            <span className="two-lines">
              <b>A folder of files</b>
              <small>{place?.isFolder ? place.name : "Parquet, CSV or JSON Lines"}</small>
            </span>
          </button>
          {project && (
            <button type="button" className="choice new" onClick={() => setDialog("connection")}>
              <Plus size={18} />
              <b>New connection</b>
            </button>
          )}
          {project && dialog === "connection" && (
            <ConnectionDialog
              home={project}
              onClose={close}
              onSave={async (drawing, name) => {
                await saveProject(project, drawing).finally(load.reload);
                onChange({ isFolder: false, name });
              }}
            />
          )}
          {dialog === "folder" && (
            <FileBrowser
              near={place?.isFolder ? place.name : ""}
              wantsFolder
              onClose={close}
              onPick={(name) => {
                close();
                onChange({ isFolder: true, name });
              }}
            />
          )}
        </div>
      )}
    </Loaded>
  );
}
