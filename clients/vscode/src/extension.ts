import * as vscode from "vscode";
import { ByteMapPanel } from "./byte-map-panel";
import { Server } from "./server";
import { StatusBar } from "./status-bar";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const started = server.restart();
  const statusBar = new StatusBar(server);
  context.subscriptions.push(
    statusBar,
    ByteMapPanel.restoreAfterReload(context, server),
    vscode.commands.registerCommand("hlslLayout.showByteMap", () => {
      ByteMapPanel.show(context, server);
    }),
    vscode.commands.registerCommand("hlslLayout.selectVariant", () => statusBar.selectVariant()),
    vscode.commands.registerCommand("hlslLayout.restartServer", () => server.restart()),
    vscode.commands.registerCommand("hlslLayout.showOutput", () => {
      server.output.show(true);
    }),
  );
  await started;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
