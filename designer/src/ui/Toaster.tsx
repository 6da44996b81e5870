import { Notice } from "./Notice";
import { Prose } from "./Prose";
import { useToasts } from "./toasts";

export function Toaster() {
  const { toasts } = useToasts();
  return (
    <div className="toaster">
      {toasts.map(({ text, tone }) => (
        <Notice key={text} tone={tone}>
          <Prose text={text} />
        </Notice>
      ))}
    </div>
  );
}
