import type { ReactNode } from "react";

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** Any screen but the editor. */
export function Screen({ title, subtitle, actions, children }: Props) {
  return (
    <main className="screen">
      <title>{`${title} · decant`}</title>
      <header>
        <div>
          <h1>{title}</h1>
          <p className="muted">{subtitle}</p>
        </div>
        {actions}
      </header>
      {children}
    </main>
  );
}
