// The extension's webview bundle and the real server, with this class between them in VS Code's place.
/* global window */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const bundle = fileURLToPath(new URL("../../clients/vscode/out/byte-map.js", import.meta.url));

export class Panel {
  #pending = new Map();
  #lastId = 0;
  #version = 0;
  #unread = Buffer.alloc(0);
  #opened = new Set();

  static async start(test, page, folder) {
    const panel = Object.assign(new Panel(), { page, folder });
    panel.server = spawn(process.env.BINARY, ["lsp"], { stdio: ["pipe", "pipe", "ignore"] });
    test.after(() => panel.server.kill());
    panel.server.stdout.on("data", (bytes) => panel.#read(bytes));
    await panel.#ask("initialize", { rootUri: pathToFileURL(folder).href, capabilities: {} });
    panel.#send({ method: "initialized", params: {} });

    await page.setContent(
      '<!DOCTYPE html><body class="vscode-dark"><div id="page" class="linked">',
    );
    await page.evaluate(() => {
      window.sent = [];
      window.acquireVsCodeApi = () => ({
        postMessage: (message) => window.sent.push(message),
        setState() {},
      });
    });
    await page.addScriptTag({ path: bundle });
    return panel;
  }

  /** Shows a file. With `text`, that is what has been typed into it. */
  async show(name, text) {
    const uri = this.uriOf(name);
    const textDocument = { uri, version: ++this.#version };
    if (!this.#opened.has(name)) {
      const saved = readFileSync(join(this.folder, name), "utf8");
      const params = { textDocument: { ...textDocument, languageId: "hlsl", text: text ?? saved } };
      this.#send({ method: "textDocument/didOpen", params });
      this.#opened.add(name);
    } else if (text !== undefined) {
      const params = { textDocument, contentChanges: [{ text }] };
      this.#send({ method: "textDocument/didChange", params });
    }
    const { result, error } = await this.#ask("hlslLayout/byteMap", { textDocument: { uri } });
    await this.post(
      error
        ? { type: "notice", subject: uri, text: error.message }
        : { type: "page", subject: uri, html: result.html },
    );
  }

  /** Shows a file afresh until `selector` is there, as the server reads C++ after the shader. */
  async showUntil(name, selector) {
    for (const end = Date.now() + 60_000; Date.now() < end; await this.page.waitForTimeout(100)) {
      await this.show(name);
      if ((await this.page.locator(selector).count()) > 0) return;
    }
    throw new Error(`the panel never showed ${selector}`);
  }

  selectVariant(name, index) {
    const textDocument = { uri: this.uriOf(name) };
    return this.#ask("hlslLayout/selectVariant", { textDocument, index });
  }

  moveCursor(name, line, character) {
    return this.post({ type: "cursor", place: { file: join(this.folder, name), line, character } });
  }

  /** Returns when the webview has handled it. */
  post(data) {
    return this.page.evaluate(
      (data) => void window.dispatchEvent(new window.MessageEvent("message", { data })),
      data,
    );
  }

  /** The places that the webview has asked to go to. */
  jumps() {
    return this.page.evaluate(() => window.sent.flatMap(({ place }) => place ?? []));
  }

  uriOf(name) {
    return pathToFileURL(join(this.folder, name)).href;
  }

  #send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  #ask(method, params) {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    return new Promise((resolve) => this.#pending.set(id, resolve));
  }

  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (;;) {
      const start = this.#unread.indexOf("\r\n\r\n") + 4;
      const end = start + Number(/\d+/.exec(this.#unread.toString("ascii", 0, start))?.[0]);
      if (start < 4 || end > this.#unread.length) return;
      const message = JSON.parse(this.#unread.toString("utf8", start, end));
      this.#unread = this.#unread.subarray(end);
      if (!message.method) this.#pending.get(message.id)(message);
    }
  }
}
