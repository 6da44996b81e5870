import { create } from "zustand";
import { diagnosticOf } from "../api/client";
import type { Tone } from "./Notice";

interface Toast {
  text: string;
  tone: Tone;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(text: string, tone: Tone = "success"): void {
  const added = { text, tone };
  const without = (keep: (each: Toast) => boolean) => useToasts.getState().toasts.filter(keep);
  useToasts.setState({ toasts: [...without((each) => each.text !== text), added] });
  const remove = () => useToasts.setState({ toasts: without((each) => each !== added) });
  setTimeout(remove, tone === "success" ? 2500 : 8000);
}

export function toastFailure(error: unknown): void {
  const { step, message, help } = diagnosticOf(error);
  toast([step ? `${step}: ${message}` : message, help].filter(Boolean).join("; "), "error");
}
