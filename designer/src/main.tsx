import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import { createRoot } from "react-dom/client";
import { takeToken } from "./api/client";
import { App } from "./app/App";
import { applyTheme } from "./app/theme";
import { keepDrafts } from "./document/persistence";

takeToken();
applyTheme();
keepDrafts();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
