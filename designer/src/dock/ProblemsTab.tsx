import { CircleCheck } from "lucide-react";
import { useCheck } from "../checking/useCheck";
import { elementNamed } from "../document/drawing";
import { select, useDrawing } from "../document/store";
import { Empty } from "../ui/Empty";
import { TONE_ICONS } from "../ui/Notice";
import { Prose } from "../ui/Prose";

export function ProblemsTab() {
  const drawing = useDrawing();
  const problems = useCheck((check) => check.problems);
  if (problems.length === 0) return <Empty icon={CircleCheck} title="No problems found" />;
  return (
    <div className="scroll problems">
      {problems.map(({ severity, step, message, help }, index) => {
        const Icon = TONE_ICONS[severity];
        const element = elementNamed(drawing, step ?? "");
        return (
          <button
            key={index}
            type="button"
            className="list-row"
            onClick={() => element && select(element.id)}
          >
            <Icon size={15} className={`tone-${severity}`} />
            {step && <b>{step}</b>}
            <span>
              <Prose text={message} />
              {help && (
                <span className="muted">
                  {" "}
                  · <Prose text={help} />
                </span>
              )}
            </span>
          </button>
        );
      })}
    </div>
  );
}
