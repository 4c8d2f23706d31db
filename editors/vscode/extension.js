const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

// By name and not by language, since other extensions claim these files for languages of their own.
const files = '**/*.{yaml,yml,json,gotmpl,tpl,tftpl,tf,tfvars,tofu,hcl,sh,bash}';

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration('helmvet');
  const server = { command: settings.get('path'), args: ['lsp', ...settings.get('arguments')] };
  client = new LanguageClient('helmvet', 'helmvet', server, {
    documentSelector: [{ scheme: 'file', pattern: files }],
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage('helmvet did not start. Put it on the PATH, or set helmvet.path.');
  }
}

async function stop() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('helmvet') && stop().then(start)),
  );
  return start();
};

exports.deactivate = stop;
