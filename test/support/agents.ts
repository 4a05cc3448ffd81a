import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MockModel } from './mock-model';
import { fromSetUp, type Perch } from './perch';

const API_KEY = 'sk-ant-made-up-key-for-the-mock-model';

/** pi has no approvals or questions of its own; people add them with an extension like this. */
const PI_DIALOGS = `export default function (pi) {
  pi.on('tool_call', async (event, { ui }) => {
    if (event.toolName !== 'bash') return;
    if (!(await ui.confirm('Allow this command?', event.input.command))) {
      return { block: true, reason: 'Declined' };
    }
  });
  pi.registerTool({
    name: 'AskUserQuestion',
    label: 'Ask',
    description: 'Asks the user a question',
    parameters: { type: 'object', properties: { questions: { type: 'array' } } },
    async execute(_id, { questions: [{ question, options }] }, _signal, _update, { ui }) {
      const answer = await ui.select(question, options.map(({ label }) => label));
      return { content: [{ type: 'text', text: String(answer) }], details: {} };
    },
  });
}
`;

/**
 * Puts the real Codex, Claude Code and pi on the scratch PATH, signed in to a mock model and trusting
 * `perch.project`. Call it before the core starts, and stop the model afterwards.
 */
export async function installAgents(perch: Perch): Promise<MockModel> {
  const model = await new MockModel().start();
  const programs = join(fromSetUp('PERCH_TEST_AGENTS'), '.bin');

  mkdirSync(join(perch.home, 'bin'), { recursive: true });
  for (const name of ['claude', 'codex', 'pi'])
    symlinkSync(join(programs, name), join(perch.home, 'bin', name));

  setUpClaude(perch, model);
  setUpCodex(perch, model);
  setUpPi(perch, model);
  return model;
}

function setUpClaude(perch: Perch, model: MockModel): void {
  Object.assign(perch.env, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  });
  const state = {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [API_KEY.slice(-20)] },
    projects: { [perch.project]: { hasTrustDialogAccepted: true } },
  };
  perch.write('.claude.json', JSON.stringify(state));
  // The default mode asks the model whether each command is safe, which the mock cannot answer.
  perch.write('.claude/settings.json', JSON.stringify({ permissions: { defaultMode: 'default' } }));
}

function setUpCodex(perch: Perch, model: MockModel): void {
  perch.env.MOCK_API_KEY = API_KEY;
  perch.write(
    '.codex/config.toml',
    `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "on-request"
sandbox_mode = "workspace-write"
analytics.enabled = false
tui = { show_tooltips = false, screen_reader_detection_done = true }
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }

[features]
plugins = false
apps = false
daemon_auto_start = false
default_mode_request_user_input = true

[model_providers.mock]
name = "Mock"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 1
stream_max_retries = 0

[projects.${JSON.stringify(perch.project)}]
trust_level = "trusted"
`,
  );
}

function setUpPi(perch: Perch, model: MockModel): void {
  Object.assign(perch.env, { PI_OFFLINE: '1', PI_TELEMETRY: '0' });
  const models = [{ id: 'mock-1' }, { id: 'mock-2' }];
  const mock = { baseUrl: model.url, api: 'anthropic-messages', apiKey: API_KEY, models };
  const settings = { defaultProvider: 'mock', defaultModel: 'mock-1', retry: { baseDelayMs: 100 } };
  perch.write('.pi/agent/models.json', JSON.stringify({ providers: { mock } }));
  perch.write('.pi/agent/settings.json', JSON.stringify(settings));
  perch.write('.pi/agent/extensions/dialogs.js', PI_DIALOGS);
}
