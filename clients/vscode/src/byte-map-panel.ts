import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { FromWebview, Place, ToWebview } from "./messages";
import { byteMapRequest } from "./protocol";
import { isShader, messageOf, type Server } from "./server";

const viewType = "hlslLayout.byteMap";

/** Shows the server's picture of the active shader. */
export class ByteMapPanel {
  private static current?: ByteMapPanel;

  private latestRefresh = 0;
  /** A header that a click opened. The map stays on the shader that the click came from. */
  private visited?: vscode.TextDocument;

  static show(context: vscode.ExtensionContext, server: Server): void {
    const editor = vscode.window.activeTextEditor;
    if (this.current) this.current.panel.reveal(undefined, true);
    else if (editor && isShader(editor.document)) {
      const panel = vscode.window.createWebviewPanel(
        viewType,
        "Byte Map",
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { enableFindWidget: true, retainContextWhenHidden: true },
      );
      this.current = new ByteMapPanel(context, server, panel, editor);
    } else void vscode.window.showInformationMessage("Open a saved HLSL file to see its byte map.");
  }

  /** Brings the panel back when the window is reloaded. */
  static restoreAfterReload(context: vscode.ExtensionContext, server: Server): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel: async (panel, state?: { subject?: string }) => {
        try {
          const uri = vscode.Uri.parse(state?.subject ?? "", true);
          const document = await vscode.workspace.openTextDocument(uri);
          if (this.current) panel.dispose();
          else this.current = new ByteMapPanel(context, server, panel, { document });
        } catch {
          panel.dispose(); // Its shader is gone.
        }
      },
    });
  }

  private constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    private editor: { document: vscode.TextDocument; viewColumn?: vscode.ViewColumn },
  ) {
    const scripts = vscode.Uri.joinPath(context.extensionUri, "out");
    panel.webview.options = { enableScripts: true, localResourceRoots: [scripts] };
    const listeners = vscode.Disposable.from(
      server.onDidAnalyze(
        () => this.editor.document,
        () => void this.refresh(),
      ),
      vscode.window.onDidChangeActiveTextEditor((active) => {
        if (active) this.follow(active);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document === this.editor.document) void this.refresh();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.sendCursor(textEditor);
      }),
      this.panel.onDidChangeViewState(() => void this.refresh()),
      this.panel.webview.onDidReceiveMessage(async (message: FromWebview) => {
        if (message.type === "ready") await this.refresh();
        else await this.reveal(message.place);
      }),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      ++this.latestRefresh;
      ByteMapPanel.current = undefined;
    });
    const script = this.panel.webview.asWebviewUri(vscode.Uri.joinPath(scripts, "byte-map.js"));
    this.panel.webview.html = emptyPage(script);
  }

  private follow(editor: vscode.TextEditor): void {
    if (!isShader(editor.document) || editor.document === this.visited) return;
    this.editor = editor;
    this.visited = undefined;
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    const refresh = ++this.latestRefresh;
    const { document } = this.editor;
    const subject = document.uri.toString();
    if (!this.panel.visible) return;
    if (document.isClosed) {
      const text = `${basename(document.fileName)} is closed, so this map no longer follows its files.`;
      this.send({ type: "notice", subject, text });
      return;
    }
    let message: ToWebview | undefined;
    try {
      const answer = await this.server.ask(byteMapRequest, document);
      if (answer) message = { type: "page", subject, html: answer.html };
    } catch (error) {
      message = { type: "notice", subject, text: messageOf(error) };
    }
    if (!message || refresh !== this.latestRefresh) return;
    this.send(message);
    const editor =
      vscode.window.activeTextEditor ??
      vscode.window.visibleTextEditors.find((one) => one.document === document);
    if (editor) this.sendCursor(editor);
  }

  private sendCursor({ document, selection }: vscode.TextEditor): void {
    if (document.uri.scheme !== "file") return;
    const { line, character } = selection.active;
    this.send({ type: "cursor", place: { file: realPathOf(document), line, character } });
  }

  private send(message: ToWebview): void {
    void this.panel.webview.postMessage(message);
  }

  private async reveal({ file, line, character }: Place): Promise<void> {
    try {
      const uri = vscode.Uri.file(file);
      const document =
        vscode.workspace.textDocuments.find(
          (open) =>
            open.uri.scheme === "file" && vscode.Uri.file(realPathOf(open)).fsPath === uri.fsPath,
        ) ?? (await vscode.workspace.openTextDocument(uri));
      if (document !== this.editor.document) this.visited = document;
      const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
      const editor = await vscode.window.showTextDocument(document, {
        viewColumn: (shown ?? this.editor).viewColumn ?? vscode.ViewColumn.One,
        selection: new vscode.Range(line, character, line, character),
        // A preview would replace the shader's own, which closes it.
        preview: false,
      });
      this.sendCursor(editor);
    } catch (error) {
      void vscode.window.showErrorMessage(`Cannot open ${file}: ${messageOf(error)}`);
    }
  }
}

/** The server knows files by this name. */
function realPathOf(document: vscode.TextDocument): string {
  try {
    return realpathSync.native(document.fileName);
  } catch {
    return document.fileName; // It was deleted while open.
  }
}

function emptyPage(script: vscode.Uri): string {
  const nonce = randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'">
</head>
<body><div id="page" class="linked"></div><script nonce="${nonce}" src="${script.toString()}"></script></body>
</html>`;
}
