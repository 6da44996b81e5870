import { Check, History, Save } from "lucide-react";
import { useState } from "react";
import { diagnosticOf } from "../api/client";
import { useAction } from "../api/useAction";
import { go } from "../app/route";
import { openFile, saveFile } from "../document/persistence";
import { useDocument, useEdit } from "../document/store";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Notice";
import { toastFailure } from "../ui/toasts";
import { useKey } from "../ui/useKey";

function ConflictDialog({ path, onClose }: { path: string; onClose: () => void }) {
  const [copy, setCopy] = useState(path.replace(/(\.\w+)$/, "-mine$1"));
  const { busy, error, attempt } = useAction();
  return (
    <Dialog
      title="The file has changed on disk"
      width={520}
      onClose={onClose}
      onSubmit={() => attempt(() => saveFile(copy).then(() => go({ screen: "edit", name: copy })))}
      aside={
        <Button onClick={() => attempt(() => openFile(path, true).then(onClose))}>
          Discard my changes
        </Button>
      }
      actions={
        <Button look="primary" type="submit" busy={busy}>
          Save a copy
        </Button>
      }
    >
      <p>
        Something else has written {path} since you opened it, so it was left as it is. Your version
        can go beside it.
      </p>
      <Labelled label="Name of the copy">
        <input
          aria-label="Name of the copy"
          value={copy}
          onChange={({ target }) => setCopy(target.value)}
        />
      </Labelled>
      <Problem problem={error} />
    </Dialog>
  );
}

export function SaveButton() {
  const { path } = useEdit();
  const unsaved = useDocument((state) => state.unsaved);
  const [dialog, setDialog] = useState<"conflict" | "revert">();
  const close = () => setDialog(undefined);
  const save = () => {
    // A name takes effect when its field is left.
    if (document.activeElement?.matches(".element-name"))
      (document.activeElement as HTMLElement).blur();
    saveFile().catch((error: unknown) =>
      diagnosticOf(error).code === "changed_on_disk" ? setDialog("conflict") : toastFailure(error),
    );
  };
  useKey("Ctrl+s", save);
  return (
    <>
      <Button
        look="quiet"
        icon={History}
        label="Discard unsaved changes"
        disabled={!unsaved}
        onClick={() => setDialog("revert")}
      />
      <span className={unsaved ? "save unsaved" : "save"}>
        <Button
          icon={unsaved ? Save : Check}
          title="Save (Ctrl+S)"
          disabled={!unsaved}
          onClick={save}
        >
          {unsaved ? "Save" : "Saved"}
        </Button>
      </span>
      {dialog === "conflict" && <ConflictDialog path={path} onClose={close} />}
      {dialog === "revert" && (
        <Confirm
          title="Discard unsaved changes?"
          action="Discard"
          onClose={close}
          onConfirm={() => openFile(path, true)}
        >
          {path} opens again as it is on disk.
        </Confirm>
      )}
    </>
  );
}
