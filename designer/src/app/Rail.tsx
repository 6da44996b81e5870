import {
  ArrowRightLeft,
  CalendarClock,
  Database,
  Droplet,
  FolderOpen,
  Keyboard,
  Moon,
  Sun,
} from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { useKey } from "../ui/useKey";
import { linkTo, type Route } from "./route";
import { Shortcuts } from "./Shortcuts";
import { currentTheme, switchTheme } from "./theme";

const PLACES = [
  { screen: "files", label: "Files", short: "Files", icon: FolderOpen },
  { screen: "connections", label: "Connections", short: "Data", icon: Database },
  { screen: "copy", label: "Copy tables", short: "Copy", icon: ArrowRightLeft },
  { screen: "saved", label: "Saved jobs", short: "Saved", icon: CalendarClock },
] as const;

export function Rail({ current }: { current: Route["screen"] }) {
  const [theme, setTheme] = useState(currentTheme);
  const [showsKeys, setShowsKeys] = useState(false);
  useKey("?", () => setShowsKeys(true));
  return (
    <nav className="rail" aria-label="Screens">
      <span className="logo" title="decant">
        <Droplet size={17} fill="currentColor" />
      </span>
      {PLACES.map(({ screen, label, short, icon: Icon }) => (
        <a
          key={screen}
          href={linkTo({ screen })}
          aria-label={label}
          title={label}
          aria-current={screen === current}
        >
          <Icon size={18} strokeWidth={1.8} />
          {short}
        </a>
      ))}
      <span className="spacer" />
      <Button
        look="quiet"
        icon={Keyboard}
        label="Keyboard shortcuts"
        onClick={() => setShowsKeys(true)}
      />
      <Button
        look="quiet"
        icon={theme === "dark" ? Sun : Moon}
        label={theme === "dark" ? "Light theme" : "Dark theme"}
        onClick={() => {
          switchTheme();
          setTheme(currentTheme());
        }}
      />
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </nav>
  );
}
