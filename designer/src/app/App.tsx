import { KeyRound, Unplug } from "lucide-react";
import { useLoad } from "../api/useLoad";
import { loadCatalog } from "../catalog/catalog";
import { ConnectionsScreen } from "../connections/ConnectionsScreen";
import { CopyWizard } from "../copy/CopyWizard";
import { Editor } from "../editor/Editor";
import { FilesScreen } from "../files/FilesScreen";
import { resumeRuns } from "../running/runs";
import { SavedScreen } from "../saved/SavedScreen";
import { Empty, Spinner } from "../ui/Empty";
import { Prose } from "../ui/Prose";
import { Toaster } from "../ui/Toaster";
import { Fallback } from "./Fallback";
import { Rail } from "./Rail";
import { useRoute } from "./route";
import "./app.css";

export function App() {
  const { screen, name, trail } = useRoute();
  const { value, error } = useLoad("start", () => Promise.all([loadCatalog(), resumeRuns()]));
  if (error) {
    const isLocked = error.code === "unauthorized";
    return (
      <Empty
        icon={isLocked ? KeyRound : Unplug}
        title={isLocked ? "This page needs its key" : error.message}
      >
        <p>
          <Prose text={`${error.help ?? "reload the page"}.`} />
        </p>
      </Empty>
    );
  }
  if (!value) return <Spinner />;
  return (
    <>
      <Rail current={screen === "edit" ? "files" : screen} />
      <Fallback key={screen}>
        {screen === "files" && <FilesScreen />}
        {screen === "edit" && <Editor key={name} path={name} trail={trail} />}
        {screen === "connections" && <ConnectionsScreen />}
        {screen === "copy" && <CopyWizard />}
        {screen === "saved" && <SavedScreen name={name} />}
      </Fallback>
      <Toaster />
    </>
  );
}
