import { create } from "zustand";

export type Tab = "Rows" | "Run" | "Log" | "Rejected" | "Problems";

export const useDock = create<{ tab: Tab; isOpen: boolean; height: number }>(() => ({
  tab: "Rows",
  isOpen: false,
  height: 248,
}));

export function showDock(tab: Tab): void {
  useDock.setState({ tab, isOpen: true });
}
