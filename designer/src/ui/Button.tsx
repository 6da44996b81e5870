import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  small?: boolean;
  busy?: boolean;
}

export function Button({ look = "plain", icon, label, small, busy, children, ...rest }: Props) {
  const Icon = busy ? LoaderCircle : icon;
  const classes = ["button", look, small && "small", !children && "icon-only"];
  return (
    <button
      type="button"
      className={classes.filter(Boolean).join(" ")}
      aria-label={label}
      title={label}
      {...rest}
      disabled={rest.disabled || busy}
    >
      {Icon && <Icon size={small ? 14 : 16} className={busy ? "spinning" : undefined} />}
      {children}
    </button>
  );
}
