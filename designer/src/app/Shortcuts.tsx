import { Dialog } from "../ui/Dialog";

const SHORTCUTS = {
  "Search the palette; Enter adds": "/",
  Save: "Ctrl S",
  Run: "F9",
  "Refresh the rows": "Ctrl Enter",
  Undo: "Ctrl Z",
  Redo: "Ctrl Y",
  Copy: "Ctrl C",
  Paste: "Ctrl V",
  Duplicate: "Ctrl D",
  Delete: "Del",
  "Select all": "Ctrl A",
  "Select several": "Shift drag",
  "Auto layout": "L",
  "Fit to the window": "F",
  "Add a note": "N",
  "Close the panel": "Esc",
};

export function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" width={600} onClose={onClose}>
      <dl className="shortcuts">
        {Object.entries(SHORTCUTS).map(([action, keys]) => (
          <div key={action}>
            <dt>{action}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
