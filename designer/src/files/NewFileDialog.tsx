import { useState } from "react";
import { call } from "../api/client";
import { useAction } from "../api/useAction";
import { go } from "../app/route";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Notice";
import { Segmented } from "../ui/Segmented";
import type { ListedFile } from "./folder";

const FORMATS = {
  YAML: "Short and easy to review. Dates are ISO 8601, and an empty string is not NULL.",
  Kettle: "Opens in Spoon too, and keeps Kettle's rules for values.",
};

export function NewFileDialog({
  kind,
  onClose,
}: {
  kind: ListedFile["kind"];
  onClose: () => void;
}) {
  const [name, setName] = useState("");
  const [format, setFormat] = useState<keyof typeof FORMATS>("YAML");
  const { busy, error, attempt } = useAction();
  const extension = format === "YAML" ? "yaml" : kind === "job" ? "kjb" : "ktr";
  const stem = name.trim().replace(/\.(ya?ml|ktr|kjb)$/i, "");
  const create = async () => {
    const path = `${stem}.${extension}`;
    await call("create", { path, kind });
    go({ screen: "edit", name: path });
  };
  return (
    <Dialog
      title={`New ${kind}`}
      onClose={onClose}
      onSubmit={() => attempt(create)}
      actions={
        <Button look="primary" type="submit" busy={busy} disabled={stem === ""}>
          Create
        </Button>
      }
    >
      <Labelled label="Name" help="A slash puts it in a folder, as in `sales/load`.">
        <div className="with-button">
          <input aria-label="Name" value={name} onChange={({ target }) => setName(target.value)} />
          <span className="muted">.{extension}</span>
        </div>
      </Labelled>
      <Labelled label="Format" help={FORMATS[format]}>
        <Segmented
          label="Format"
          choices={["YAML", "Kettle"]}
          value={format}
          onChange={setFormat}
        />
      </Labelled>
      <Problem problem={error} />
    </Dialog>
  );
}
