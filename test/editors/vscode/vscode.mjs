// Real VS Code with the packaged extension: code-server, shown in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(line);
    if (address) return address[0];
  }
  throw new Error("code-server did not start");
}

export class VsCode {
  /** The folder opens in Restricted Mode unless `isTrusted`. */
  static async start(folder, { isTrusted = true, settings = {}, extensions = [], view = {} } = {}) {
    const code = new VsCode();
    try {
      await code.#serve(isTrusted, settings, extensions);
      await code.#browse(folder, view);
    } catch (error) {
      await code.stop();
      throw error;
    }
    return code;
  }

  async #serve(isTrusted, settings, extensions) {
    const { CODE_SERVER, VSIX } = process.env;
    this.home = mkdtempSync(join(tmpdir(), "vscode-"));
    mkdirSync(join(this.home, "User"));
    writeFileSync(
      join(this.home, "User/settings.json"),
      JSON.stringify({ ...quietSettings, ...settings }),
    );
    // The `code-server` script would take whichever Node.js is on the path.
    const node = join(CODE_SERVER, "bin/node");
    const common = [
      join(CODE_SERVER, "share/code-server/out/node/entry.js"),
      `--config=${this.home}/config.yaml`,
      `--user-data-dir=${this.home}`,
      `--extensions-dir=${this.home}/extensions`,
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: this.home };
    const installs = [VSIX, ...extensions].map((file) => `--install-extension=${file}`);
    execFileSync(node, [...common, ...installs], { env });
    const flags =
      "--bind-addr=127.0.0.1:0 --auth=none --disable-telemetry --disable-update-check --disable-proxy".split(
        " ",
      );
    if (isTrusted) flags.push("--disable-workspace-trust");
    this.server = spawn(node, [...common, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.address = await addressOf(this.server);
    this.server.stdout.resume();
  }

  async #browse(folder, view) {
    this.browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1500, height: 900 }, ...view });
    this.page.setDefaultTimeout(120_000);
    await this.openFolder(folder);
    this.map = this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** This starts the extensions, and with them the server, anew. */
  async openFolder(folder) {
    await this.page.goto(`${this.address}?folder=${encodeURIComponent(folder)}`);
    await this.see(".explorer-folders-view .monaco-list-row");
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    if (this.home) rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  see(selector, hasText, options) {
    return this.page.locator(selector, { hasText }).first().waitFor(options);
  }

  async open(name) {
    const label = this.page.getByText(name, { exact: true });
    await this.page.locator(".explorer-item", { has: label }).first().dblclick();
    await this.page.locator(".tab.active", { has: label }).first().waitFor();
    await this.see(".view-line");
  }

  async save() {
    await this.press("Control+S");
    await this.see(".tab.active.dirty", undefined, { state: "detached" });
  }

  async showProblems() {
    await this.command("Problems: Focus on Problems View");
    await this.see(".markers-panel");
  }

  async applyFix(title) {
    await this.retry(async (soon) => {
      await this.press("Control+.");
      await this.see(".action-widget .monaco-list-row", title, soon);
      const focused = this.page.locator(".action-widget .focused", { hasText: title });
      for (let left = 10; left > 0 && (await focused.count()) === 0; --left)
        await this.press("ArrowDown");
      await focused.waitFor(soon);
    });
    await this.press("Enter");
  }

  async pick(label, options) {
    await this.page
      .locator(".quick-input-list .monaco-list-row", { hasText: label })
      .first()
      .click(options);
  }

  async command(title) {
    await this.retry(async (soon) => {
      await this.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, soon);
      await this.pick(title, soon);
    });
  }

  async goTo(line, column) {
    await this.retry(async (soon) => {
      await this.press("Control+G");
      await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`, soon);
      await this.see(".quick-input-list", new RegExp(`line ${line}\\b`), soon);
      await this.press("Enter");
      await this.see(".statusbar", `Ln ${line},`, soon);
    });
  }

  /** For what VS Code drops when it comes too early, such as a key that asks for fixes. */
  async retry(step) {
    for (let attempt = 1; ; ++attempt) {
      try {
        return await step({ timeout: 5000 });
      } catch (error) {
        if (attempt === 20) throw error;
        await this.press("Escape");
      }
    }
  }
}
