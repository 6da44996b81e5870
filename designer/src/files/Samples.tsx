import { Database, FileSpreadsheet, ShieldAlert } from "lucide-react";
import { call, diagnosticOf } from "../api/client";
import { useAction } from "../api/useAction";
import { go } from "../app/route";
import { Problem } from "../ui/Notice";

const TEXTS = import.meta.glob<string>("./samples/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each opens its first file. */
const SAMPLES = [
  {
    title: "Summarise a CSV file",
    text: "Read orders, keep the large ones, and total them by customer.",
    icon: FileSpreadsheet,
    files: ["summary.yaml", "orders.csv"],
  },
  {
    title: "Set bad rows aside",
    text: "Convert readings to numbers, and send those that fail to a file of their own.",
    icon: ShieldAlert,
    files: ["clean.yaml", "readings.csv"],
  },
  {
    title: "Load a database",
    text: "A job makes a SQLite table, then runs a transformation that fills it.",
    icon: Database,
    files: ["nightly.yaml", "load_orders.yaml", "orders.csv"],
  },
];

async function open(files: string[]): Promise<void> {
  for (const name of files) {
    await call("create", { path: `samples/${name}`, text: TEXTS[`./samples/${name}`] }).catch(
      (error: unknown) => {
        if (diagnosticOf(error).code !== "exists") throw error;
      },
    );
  }
  go({ screen: "edit", name: `samples/${files[0]}` });
}

export function Samples() {
  const { busy, error, attempt } = useAction();
  return (
    <section className="samples">
      <h2>There are no pipelines in this folder yet</h2>
      <p className="muted">
        Make a new one, put your .ktr and .kjb files here, or begin with a sample that runs as it
        is.
      </p>
      <div className="sample-cards">
        {SAMPLES.map(({ title, text, icon: Icon, files }) => (
          <button
            key={title}
            type="button"
            className="card"
            disabled={busy}
            onClick={() => attempt(() => open(files))}
          >
            <span className="empty-icon">
              <Icon size={20} strokeWidth={1.7} />
            </span>
            <b>{title}</b>
            <span className="muted">{text}</span>
          </button>
        ))}
      </div>
      <Problem problem={error} />
    </section>
  );
}
