import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Load } from "../api/useLoad";
import { Problem } from "./Notice";

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: Props) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon size={20} strokeWidth={1.7} />
      </span>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Spinner() {
  return (
    <div className="empty" role="progressbar" aria-label="Loading">
      <LoaderCircle size={20} className="spinning" />
    </div>
  );
}

/** What was loaded, or else why not. */
export function Loaded<Value>(props: { load: Load<Value>; children: (value: Value) => ReactNode }) {
  const { value, error, loading } = props.load;
  if (value !== undefined) return props.children(value);
  if (loading) return <Spinner />;
  return error ? (
    <div className="padded">
      <Problem problem={error} located />
    </div>
  ) : null;
}
