import { useState } from "react";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { Problem } from "../ui/Notice";
import { type Position, resetJob, type SavedJob } from "./jobs";

interface Props {
  job: SavedJob;
  position: Position;
  onDone: () => void;
  onClose: () => void;
}

export function ResetDialog({
  job,
  position: { table, cursor, last_value },
  onDone,
  onClose,
}: Props) {
  const [value, setValue] = useState("");
  const { busy, error, attempt } = useAction();
  return (
    <Dialog
      title={`Reset ${table}`}
      onClose={onClose}
      onSubmit={() =>
        attempt(() =>
          resetJob(job, table, value.trim() || "start")
            .then(onDone)
            .then(onClose),
        )
      }
      actions={
        <Button look="danger" type="submit" busy={busy}>
          {value.trim() ? "Reset to this value" : "Reset to the start"}
        </Button>
      }
    >
      <Labelled
        label={`The next run reads the rows with ${cursor} above`}
        help={`It stands at ${last_value ?? "the start"}. No row is removed, so a table that is appended to gets those rows a second time.`}
      >
        <input
          aria-label="Value"
          placeholder="Leave empty to read all rows"
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
      </Labelled>
      <Problem problem={error} />
    </Dialog>
  );
}
