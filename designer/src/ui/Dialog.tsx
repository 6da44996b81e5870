import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { Button } from "./Button";

interface Props {
  title: string;
  width?: number;
  /** Buttons beside Cancel, and in `aside` those at the other end. */
  actions?: ReactNode;
  aside?: ReactNode;
  onSubmit?: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, width = 460, actions, aside, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    const first = dialog.current?.querySelector<HTMLInputElement>(".dialog-body input:not([type])");
    (first ?? dialog.current)?.focus();
    first?.select();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      aria-label={title}
      tabIndex={-1}
      style={{ width }}
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit?.();
        }}
      >
        <header>
          <h2>{title}</h2>
          <Button look="quiet" icon={X} label="Close" onClick={onClose} />
        </header>
        <div className="dialog-body">{children}</div>
        {actions && (
          <footer>
            {aside}
            <span className="spacer" />
            <Button onClick={onClose}>Cancel</Button>
            {actions}
          </footer>
        )}
      </form>
    </dialog>,
    document.body,
  );
}
