import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Diagnostic } from "../api/client";
import { Prose } from "./Prose";

export const TONE_ICONS = {
  error: CircleAlert,
  warning: TriangleAlert,
  note: Info,
  success: CircleCheck,
};
export type Tone = keyof typeof TONE_ICONS;

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon size={16} />
      <div>{children}</div>
    </div>
  );
}

/** With `located`, it also says in which step, field and line. */
export function Problem({ problem, located }: { problem?: Diagnostic; located?: boolean }) {
  if (!problem) return null;
  const { step, field, file, line } = problem;
  const place = [step, field && `field ${field}`, file && line && `${file}:${line}`].filter(
    Boolean,
  );
  return (
    <Notice tone={problem.severity}>
      <p>
        <Prose text={problem.message} />
      </p>
      {problem.help && (
        <p className="muted">
          <Prose text={problem.help} />
        </p>
      )}
      {located && place.length > 0 && <p className="muted">{place.join(" · ")}</p>}
    </Notice>
  );
}
