import type { ReactNode } from "react";
import { Prose } from "./Prose";

interface Props {
  label: string;
  help?: string;
  required?: boolean;
  /** Shares its line with the next, in a step's form. */
  half?: boolean;
  /** Goes at the other end of the label's line. */
  aside?: ReactNode;
  children?: ReactNode;
}

export function Labelled({ label, help, required, half, aside, children }: Props) {
  return (
    <div className={half ? "labelled half" : "labelled"}>
      <div className="labelled-head">
        <span>
          {label}
          {required && (
            <span className="required" title="Required">
              {" "}
              *
            </span>
          )}
        </span>
        {aside}
      </div>
      {children}
      {help && (
        <p className="help">
          <Prose text={help} />
        </p>
      )}
    </div>
  );
}
