import { titleOf } from "../catalog/titles";

export function StatusBadge({ status }: { status: string }) {
  return <span className={`badge ${status}`}>{titleOf(status)}</span>;
}
