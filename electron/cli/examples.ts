// What --help shows under each command. A test parses every line.
import type { Command } from 'commander';

/** By the words that follow `perch`. A command with subcommands adds the first example of each. */
const EXAMPLES: Record<string, string[]> = {
  '': [
    "perch sessions new claude --prompt 'Fix the login redirect'",
    'perch sessions list',
    'perch attach 3f2a',
    'perch servers add wiki https://wiki.example.com/mcp',
    'perch configure-client codex claude',
    'perch doctor',
  ],
  open: ['perch open', 'perch open --host 0.0.0.0  # and serve it to your phone'],
  quick: ['perch quick'],
  status: ['perch status', 'perch status --json'],
  quit: ['perch quit', 'perch quit --all'],
  doctor: ['perch doctor', 'perch doctor --json'],
  completion: [
    'perch completion bash > ~/.local/share/bash-completion/completions/perch',
    'perch completion zsh > ~/.zfunc/_perch  # a folder on your fpath',
    'perch completion fish > ~/.config/fish/completions/perch.fish',
  ],

  'sessions list': ['perch sessions list', 'perch sessions list --all --json'],
  'sessions new': [
    "perch sessions new claude --prompt 'Fix the login redirect'",
    'perch sessions new codex --cwd ~/code/shop --worktree fix/login',
    'perch sessions new claude -- --add-dir ../shared  # arguments for the agent',
  ],
  'sessions resume': [
    'perch sessions resume 3f2a',
    'perch sessions resume --interrupted  # those that a reboot ended',
  ],
  'sessions stop': ['perch sessions stop 3f2a'],
  'sessions screen': ['perch sessions screen 3f2a'],
  'sessions send': [
    "perch sessions send 3f2a 'Now add a test'",
    'perch sessions send 3f2a - < review.md',
  ],
  'sessions answer': ['perch sessions answer 3f2a 1  # `explain` numbers the options'],
  'sessions wait': ['perch sessions wait 3f2a --status idle --timeout 600'],
  'sessions explain': ['perch sessions explain 3f2a'],
  'sessions alerts': ['perch sessions alerts', 'perch sessions alerts --read'],
  'sessions rename': ["perch sessions rename 3f2a 'Login redirect'"],
  'sessions archive': ['perch sessions archive 3f2a'],
  'sessions restore': ['perch sessions restore 3f2a'],
  'sessions search': [
    'perch sessions search retry timeout',
    'perch sessions search ECONNRESET --limit 5 --json',
  ],
  'sessions summarize': [
    'perch sessions summarize 3f2a',
    'perch sessions summarize 3f2a --saved  # the last one, which costs nothing',
  ],
  'sessions diff': ['perch sessions diff 3f2a --stat', 'perch sessions diff 3f2a src/login.ts'],
  'sessions commit': ["perch sessions commit 3f2a -m 'Fix the login redirect'"],
  'sessions merge': ['perch sessions merge 3f2a'],
  'sessions pr': ["perch sessions pr 3f2a --draft --title 'Fix the login redirect'"],
  attach: ['perch attach 3f2a', 'perch attach 3f2a --shell', 'perch attach build:3f2a'],
  usage: ['perch usage', 'perch usage --days 7 --by project'],
  'prune-archived': ['perch prune-archived --dry-run', 'perch prune-archived --days 30'],
  'worktrees list': ['perch worktrees list'],
  'worktrees remove': [
    'perch worktrees remove fix/login',
    'perch worktrees remove fix/login --dry-run',
  ],
  hook: ['perch hook claude < event.json'],

  web: ['perch web', 'perch web --host 0.0.0.0  # on the network, over TLS, with a QR code'],
  'web devices': ['perch web devices'],
  'web revoke': ['perch web revoke 7c1e90ab  # an id from `perch web devices`'],
  'hosts add': ['perch hosts add build', 'perch hosts add me@gpu.example.com --name gpu'],
  'hosts remove': ['perch hosts remove build'],
  'hosts list': ['perch hosts list'],
  'hosts retry': ['perch hosts retry build'],
  'hosts serve': ['perch hosts serve'],

  'servers add': [
    'perch servers add wiki https://wiki.example.com/mcp',
    'perch servers add notes --env API_KEY -- node notes-server.js ~/notes',
  ],
  'servers list': ['perch servers list'],
  'servers remove': ['perch servers remove wiki'],
  'servers secrets': ['perch servers secrets notes API_KEY'],
  'servers log': ['perch servers log notes'],
  'servers login': ['perch servers login wiki'],
  'servers logout': ['perch servers logout wiki'],
  'servers import': [
    'perch servers import --dry-run',
    'perch servers import github --from claude --remove-originals',
  ],
  connect: ['perch connect wiki', 'perch --auth dcr connect https://wiki.example.com/mcp'],
  'tools list': ['perch tools list wiki'],
  'tools call': [`perch tools call wiki search --args '{"query": "deploy"}'`],
  'resources list': ['perch resources list wiki'],
  'resources read': ['perch resources read wiki wiki://logo.png > logo.png'],
  'prompts list': ['perch prompts list wiki'],
  'prompts get': [`perch prompts get wiki summary --args '{"page": "Deploys"}'`],
  register: ['perch register --client-id-url https://example.com/perch.json'],
  forget: ['perch forget wiki'],
  'secrets use': ['perch secrets use file', 'perch secrets use keychain'],
  'secrets unlock': ['perch secrets unlock'],

  'configure-client': [
    'perch configure-client codex claude --dry-run',
    'perch configure-client cursor --directory . -- --preset safe',
    'perch configure-client codex --remove',
  ],
  'mcp-config': ['perch mcp-config --client vscode', 'perch mcp-config --client all --json'],
  clients: ['perch clients', 'perch clients --verify'],
  bridge: ['perch bridge', 'perch bridge --preset safe --lazy'],
  serve: ['perch serve --file model.ifc'],
  'token show': ['perch token show'],
  'token rotate': ['perch token rotate'],
  'token path': ['perch token path'],

  mode: ['perch mode', 'perch mode ask'],
  file: ['perch file model.ifc', 'perch file --clear'],
  switch: ['perch switch off github/delete_repository', 'perch switch'],
  'approvals list': ['perch approvals list'],
  'approvals allow': ['perch approvals allow 5d0c91e4  # an id from `perch approvals`'],
  'approvals deny': ['perch approvals deny 5d0c91e4'],
  feed: ['perch feed -n 100', 'perch feed --follow'],

  'tags list': ['perch tags list'],
  'tags add': ['perch tags add github web code'],
  'tags remove': ['perch tags remove github code'],
  'tags test': ["perch tags test '(web,docs)+!production'"],
  'preset create': ["perch preset create safe --filter '!production' --description 'Nothing live'"],
  'preset edit': ["perch preset edit safe --filter 'docs+!production'"],
  'preset list': ['perch preset list'],
  'preset show': ['perch preset show safe'],
  'preset test': ['perch preset test safe'],
  'preset url': ['perch preset url safe'],
  'preset delete': ['perch preset delete safe'],

  instructions: ['perch instructions', 'perch instructions --tags docs'],
  inspect: ['perch inspect --search issue', 'perch inspect github/create_issue'],
  run: [`perch run github/create_issue --args '{"title": "Flaky test"}'`],
  bootstrap: ['perch bootstrap --client codex --event SubagentStart --project ~/code/shop'],
  'cli-setup': ['perch cli-setup --claude', 'perch cli-setup --codex --scope repo --dry-run'],

  warmup: ['perch warmup', "perch warmup -c 'languages=[python,sql]'"],
  sandbox: ['perch sandbox -c sandbox.profile=workspace -- python3 analysis.py'],
  'config init': ['perch config init', 'perch config init --global'],
  'config resolve': ['perch config resolve', 'perch config resolve --full --format json'],
  'config trust': ['perch config trust', 'perch config trust --directory ~/code/shop'],
};

export function examplesOf(command: Command): string[] {
  const own = EXAMPLES[pathOf(command).join(' ')] ?? [];
  if (!command.parent) return own;

  const subcommands = command.createHelp().visibleCommands(command);
  const declared = subcommands.filter((each) => command.commands.includes(each));
  return [...own, ...declared.flatMap((each) => examplesOf(each).slice(0, 1))];
}

export function examplesHelp(command: Command): string {
  return ['\nExamples:', ...examplesOf(command)].join('\n  ');
}

function pathOf(command: Command): string[] {
  return command.parent ? [...pathOf(command.parent), command.name()] : [];
}
