import { ChevronsLeft, ChevronsRight, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { select } from "../document/store";
import { Button } from "../ui/Button";
import "./inspector.css";

const useWidth = create(() => ({ isWide: false }));

interface Props {
  heading: ReactNode;
  onClose?: () => void;
  children: ReactNode;
}

/** The frame at the right of the canvas. */
export function Panel({ heading, onClose = () => select(), children }: Props) {
  const { isWide } = useWidth();
  return (
    <aside className={`inspector ${isWide ? "wide" : ""}`} aria-label="Inspector">
      <header className="row">
        {typeof heading === "string" ? <h2 className="grow">{heading}</h2> : heading}
        <Button
          look="quiet"
          icon={isWide ? ChevronsRight : ChevronsLeft}
          label={isWide ? "Narrower" : "Wider"}
          onClick={() => useWidth.setState({ isWide: !isWide })}
        />
        <Button look="quiet" icon={X} label="Close the panel" onClick={onClose} />
      </header>
      <div className="inspector-body">{children}</div>
    </aside>
  );
}
