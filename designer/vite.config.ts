import { defineConfig } from "vite";

// Where `vite` finds a running `decant ui`, for working on the page without linking the program.
const server = process.env["DECANT_UI"] ?? "http://127.0.0.1:7411";

export default defineConfig({
  server: {
    proxy: { "^/api/": { target: server, changeOrigin: true, headers: { origin: server } } },
  },
  // src/server/page.cpp embeds exactly three files, so the font goes inside the style sheet.
  build: {
    assetsInlineLimit: () => true,
    chunkSizeWarningLimit: 2000,
    cssCodeSplit: false,
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: {
      // The libraries mark modules "use client", which means nothing to a page without a server side.
      onLog: (level, log, report) => log.code !== "MODULE_LEVEL_DIRECTIVE" && report(level, log),
      output: { entryFileNames: "designer.js", assetFileNames: "designer[extname]" },
    },
  },
});
