import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { extname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { decode, encode, MAX_MESSAGE_BYTES } from '../../preload/contract/web-wire';
import { test } from '../support/fixtures';
import { ROOT } from '../support/perch';
import { TestSession } from '../support/sessions';
import { freePort, openSocket, pair, request, serve } from '../support/web';

const basic = (credentials: string) => ({
  authorization: `Basic ${Buffer.from(credentials).toString('base64')}`,
});
const statusOf = async (...args: Parameters<typeof request>) => (await request(...args)).status;

test('every route and the socket refuse a missing or wrong credential, Origin or Host', async ({
  perch,
}) => {
  const web = await serve(perch);
  const { origin } = web;
  const { key, cookie, setCookie } = await pair(web.link);
  expect(setCookie).toMatch(/HttpOnly; SameSite=Lax$/);

  const assets = readdirSync(join(ROOT, 'dist/renderer/assets'));
  const oneOfEachKind = new Map(assets.map((name) => [extname(name), `/assets/${name}`]));
  const files = ['/', '/index.html', '/service-worker.js', '/perch.webmanifest', '/icon.png'];
  const routes = [...files, ...oneOfEachKind.values(), '/sign-in', '/check', '/pair'];
  const send = (route: string, headers = {}) =>
    request(origin + route, { method: route === '/pair' ? 'POST' : 'GET', headers });

  const own = { cookie, 'x-perch-key': key };
  const foreign = [
    { origin: 'https://foreign.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { host: 'foreign.example' },
    { host: `127.0.0.1.foreign.example:${new URL(origin).port}` },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-mode': 'no-cors' },
  ];
  for (const route of routes) {
    const allowed = await send(route, { ...own, origin });
    expect(allowed.status, route).toBeLessThan(300);
    expect(allowed.headers['x-frame-options']).toBe('DENY');
    expect(allowed.headers['content-security-policy']).toContain("frame-ancestors 'none'");

    expect((await send(route)).status, route).toBe(401);
    const wrong = { cookie: `${cookie}x`, 'x-perch-key': `${key}x` };
    expect((await send(route, wrong)).status, route).toBe(401);
    for (const headers of foreign) {
      expect((await send(route, { ...own, ...headers })).status, route).toBe(403);
    }
  }
  for (const path of ['/../core.cjs', '/assets/../../core.cjs', '/%2e%2e/core.cjs', '//', '*']) {
    expect(await statusOf(origin, { path, headers: own }), path).toBe(404);
  }

  for (const headers of foreign)
    await expect(openSocket(origin, key, headers)).rejects.toThrow('403');
  await expect(openSocket(origin)).rejects.toThrow('401');
  // Other servers on this host are sent the cookie, so it must not open the socket.
  await expect(openSocket(origin, cookie.split('=')[1], { cookie })).rejects.toThrow('401');

  const { token: gatewayToken } = await perch.json('token');
  expect(gatewayToken).toMatch(/^\S{20,}$/);
  await expect(openSocket(origin, gatewayToken)).rejects.toThrow('401');
  await expect(pair(`${origin}/?token=${gatewayToken}`)).rejects.toThrow('401');
  expect(await statusOf(origin, { headers: { authorization: `Bearer ${gatewayToken}` } })).toBe(
    401,
  );

  // Four wrong attempts so far. Past ten even the right token waits, and a paired device does not.
  for (let attempt = 5; attempt <= 10; attempt++) {
    expect(await statusOf(`${origin}/?token=wrong`)).toBe(401);
  }
  await expect(pair(web.link)).rejects.toThrow('429');
  expect((await send('/', own)).status).toBe(200);

  for (const packet of ['null', '{', Buffer.alloc(2), Buffer.alloc(MAX_MESSAGE_BYTES + 1)]) {
    const { socket, core } = await openSocket(origin, key);
    socket.send(packet, { compress: false, mask: true });
    await core.closed;
  }
  const { core } = await openSocket(origin, key);
  expect(await core.call('core.status')).toMatchObject({ host: 'headless' });

  expect(await web.stop()).toBe(0);
  await core.closed;
  await expect(request(origin)).rejects.toThrow('ECONNREFUSED');
});

test('a device keeps its role over a restart, until it is revoked', async ({ perch }) => {
  let web = await serve(perch);
  const owner = await perch.connect();
  const invitation = await owner.call('web.invite');
  const phone = await pair(invitation.link, {
    'user-agent': 'Mozilla/5.0 (iPhone) AppleWebKit/605',
  });
  const stored = join(perch.paths.web, 'devices.json');
  expect(statSync(stored).mode & 0o777).toBe(0o600);
  expect(readFileSync(stored, 'utf8')).not.toContain(phone.key);

  const oldToken = new URL(web.link).search;
  await web.stop();
  await perch.cli('quit');
  web = await serve(perch);
  expect(await statusOf(web.origin + oldToken)).toBe(401);

  const { core } = await openSocket(web.origin, phone.key);
  await core.call('sessions.list');
  await expect(core.call('preferences.set', { sound: false })).rejects.toThrow('paired device');
  await expect(core.call('web.status')).rejects.toThrow('paired device');
  const [device] = await perch.json('web', 'devices');
  expect(device).toMatchObject({ name: 'Safari on iPhone', role: 'device', isConnected: true });

  // The printed link makes the same device an owner, which takes a new socket.
  const promoted = await pair(web.link, { 'x-perch-key': phone.key });
  expect(promoted).toMatchObject({ key: phone.key, role: 'owner' });
  await core.closed;
  const full = await openSocket(web.origin, phone.key);
  expect((await full.core.call('web.status')).devices).toHaveLength(1);

  const fromAgent = await perch.run(['web', '--port', '0'], { env: { PERCH_AGENT: '1' } });
  expect(fromAgent).toMatchObject({ code: 1, stdout: '' });

  await perch.cli('web', 'revoke', device.id);
  await full.core.closed;
  await expect(openSocket(web.origin, phone.key)).rejects.toThrow('401');
  expect(await statusOf(web.origin, { headers: { cookie: promoted.cookie } })).toBe(401);
  await expect(pair(web.link)).rejects.toThrow('401');
  await expect.poll(() => web.links).toHaveLength(2);
  await pair(web.links[1]);
  await web.stop();
});

test('flags win over the environment, and that over config.toml', async ({ perch }) => {
  const port = await freePort();
  perch.write('.perch/config.toml', '[web]\nhost = "127.0.0.1"\nport = 0\nauth = "a:file"');
  const env = {
    PERCH_WEB_HOST: 'localhost',
    PERCH_WEB_PORT: `${port}`,
    PERCH_WEB_AUTH: 'a:env:wïth:colons',
  };
  const accepted = async (origin: string) => {
    const passwords = ['a:file', env.PERCH_WEB_AUTH, 'a:flag'];
    const statuses = passwords.map((each) => statusOf(origin, { headers: basic(each) }));
    return passwords[(await Promise.all(statuses)).indexOf(200)];
  };

  // With no display, `perch` alone serves.
  const byVariable = await serve(perch, [], { ...env, DISPLAY: '' });
  expect(byVariable.link).toBe(`http://localhost:${port}/`);
  expect(await accepted(byVariable.origin)).toBe(env.PERCH_WEB_AUTH);
  expect((await request(byVariable.origin)).headers['www-authenticate']).toMatch(/^Basic/);
  const { key } = await pair(byVariable.link, basic(env.PERCH_WEB_AUTH));

  const shell = await TestSession.start(perch, 'shell');
  await shell.press('echo "[$PERCH_WEB_HOST$PERCH_WEB_PORT$PERCH_WEB_AUTH]"\r');
  await shell.untilScreen('[]');

  // With no Electron it does too.
  const noElectron = { ...env, ELECTRON_OVERRIDE_DIST_PATH: perch.project };
  const byFlag = await serve(perch, ['--auth', 'a:flag', '--host', '127.0.0.1'], noElectron);
  expect(byFlag.link).toBe(`http://127.0.0.1:${port}/`);
  expect(await accepted(byFlag.origin)).toBe('a:flag');
  await expect(openSocket(byFlag.origin, key)).rejects.toThrow('401');
  await byVariable.stop();
  await byFlag.stop();

  const byFile = await serve(perch, ['web']);
  expect(byFile.link).toContain('//127.0.0.1:');
  expect(await accepted(byFile.origin)).toBe('a:file');
  await byFile.stop();
});

test('what cannot be served is reported, and nothing moves', async ({ perch }) => {
  const web = await serve(perch);
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const { port } = taken.address();

  for (const [args, cause] of [
    [['web', '--port', String(port)], `127.0.0.1:${port} is already in use`],
    [['web', '--port', '8o8o'], '--port takes a number'],
    [['web', '--host', 'no such host'], 'no such host cannot be resolved'],
    [['web', '--auth', 'nopassword'], 'USER:PASSWORD'],
    [['--no-web'], 'There is no display'],
  ]) {
    const { code, stdout, stderr } = await perch.run(args, { env: { DISPLAY: '' } });
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toContain(cause);
  }
  taken.close();

  const { link, problem } = await (await perch.connect()).call('web.status');
  expect(problem).toBeNull();
  await pair(link);

  perch.write('.perch/config.toml', '[web]\npublic_url = "https://perch.example/under/a/path"');
  expect((await perch.run(['web'])).stderr).toContain('line 2: web.public_url');
  await web.stop();
});

test('off loopback it serves TLS, unless told not to', async ({ perch }) => {
  const everywhere = ['web', '--host', '0.0.0.0', '--port', '0'];
  const onLoopback = (link: string) => link.replace(new URL(link).hostname, '127.0.0.1');

  const generated = await serve(perch, everywhere);
  const { status, fingerprint } = await request(onLoopback(generated.link));
  expect([generated.link.split(':')[0], status]).toEqual(['https', 200]);
  await expect.poll(generated.printed).toContain(fingerprint);
  const { key } = await pair(onLoopback(generated.link));
  await openSocket(onLoopback(generated.origin), key);
  expect(statSync(join(perch.paths.web, 'tls.pem')).mode & 0o777).toBe(0o600);

  const plain = await serve(perch, [...everywhere, '--no-tls']);
  expect(plain.link).toMatch(/^http:/);
  await expect.poll(plain.printed).toContain('plain HTTP');
  await plain.stop();
  await expect.poll(() => generated.links).toHaveLength(3);
  expect((await request(onLoopback(generated.links[2]))).fingerprint).toBe(fingerprint);

  const files = '-keyout key.pem -out cert.pem -subj /CN=own';
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes ${files}`;
  execFileSync('openssl', args.split(' '), { cwd: perch.home, stdio: 'ignore' });
  perch.write('.perch/config.toml', '[web]\ntls_cert = "~/cert.pem"\ntls_key = "~/key.pem"');
  await expect.poll(() => generated.links).toHaveLength(4);
  expect((await request(onLoopback(generated.links[3]))).fingerprint).toBe(
    new X509Certificate(readFileSync(join(perch.home, 'cert.pem'))).fingerprint256,
  );
  await generated.stop();
});

test('terminal bytes cross the socket unchanged', async () => {
  const streams = fc.integer({ min: 1, max: 2 ** 31 });
  const property = fc.property(streams, fc.uint8Array(), (stream, data) => {
    const packet = encode({ type: 'bytes', stream, data });
    // As a slice of a larger buffer, which is how a socket delivers it.
    const slice = Uint8Array.from([9, ...packet]).subarray(1);
    expect(decode(slice)).toEqual({ type: 'bytes', stream, data });
  });
  await fc.assert(property, { seed: 8 });
});
