import type { ReactNode } from "react";
import { useAction } from "../api/useAction";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Problem } from "./Notice";

interface Props {
  title: string;
  action: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, action, onConfirm, onClose, children }: Props) {
  const { busy, error, attempt } = useAction();
  const confirm = () => attempt(() => onConfirm().then(onClose));
  return (
    <Dialog
      title={title}
      onClose={onClose}
      actions={
        <Button look="danger" busy={busy} onClick={confirm}>
          {action}
        </Button>
      }
    >
      <p>{children}</p>
      <Problem problem={error} />
    </Dialog>
  );
}
