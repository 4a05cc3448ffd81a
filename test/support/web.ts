// `perch web`, and what stands between it and a browser.
import { spawn } from 'node:child_process';
import { createECDH, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net, { type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import { decrypt } from 'http_ece';
import { WebSocket } from 'ws';
import type { CoreClient } from '../../preload/contract';
import { Client } from '../../preload/contract/client';
import { decode, encode, ROUTES, SUBPROTOCOL } from '../../preload/contract/web-wire';
import { CLI, type Perch } from './perch';

/** Runs a command that serves, until `stop`. It settles once the address has been printed. */
export async function serve(perch: Perch, args = ['web', '--port', '0'], env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...perch.env, ...env } });
  const exited = once(child, 'exit');
  const links: string[] = [];
  let printed = '';
  child.stderr.on('data', (chunk) => {
    printed += chunk;
  });
  await new Promise<void>((resolve, reject) => {
    child.on('close', () => reject(new Error(`It ended: ${printed}`)));
    createInterface(child.stdout).on('line', (line) => {
      printed += `${line}\n`;
      links.push(...(/https?:\/\/[^\s"]+/.exec(line) ?? []));
      resolve();
    });
  });

  return {
    link: links[0],
    origin: new URL(links[0]).origin,
    links,
    printed: () => printed,
    async stop() {
      child.kill('SIGINT');
      return (await exited)[0];
    },
  };
}

/** Unlike `fetch`, it can send any Host, and shows the certificate that it was given. */
export async function request(url: string, options: https.RequestOptions = {}) {
  const { request: send } = url.startsWith('https:') ? https : http;
  const sent = send(url, { agent: false, rejectUnauthorized: false, ...options }).end();
  const [response] = await once(sent, 'response');
  const fingerprint = response.socket.getPeerCertificate?.().fingerprint256;
  const { statusCode: status, headers } = response;
  return { status, headers, fingerprint, body: await text(response) };
}

/** Signs in as the sign-in page does. */
export async function pair(link: string, headers = {}) {
  const { origin, search } = new URL(link);
  const reply = await request(origin + ROUTES.pair + search, { method: 'POST', headers });
  if (reply.status !== 200) throw new Error(`Pairing gave ${reply.status}`);
  const [setCookie] = reply.headers['set-cookie'];
  return { ...JSON.parse(reply.body), setCookie, cookie: setCookie.split(';')[0] };
}

/** Rejects with the status of a refusal. */
export async function openSocket(origin: string, key?: string, headers = {}) {
  const address = origin.replace(/^http/, 'ws') + ROUTES.socket;
  const protocols = key ? [SUBPROTOCOL, key] : [];
  const socket = new WebSocket(address, protocols, { headers, rejectUnauthorized: false });
  await once(socket, 'message');
  socket.on('error', () => {});

  const core: CoreClient = new Client({
    send: (message) => socket.send(encode(message)),
    receive(onMessage, onClose) {
      socket.on('close', onClose);
      socket.on('message', (data: Buffer, isBinary) => {
        if (data.length > 0) onMessage(decode(isBinary ? data : data.toString()));
      });
    },
    close: () => socket.terminate(),
  });
  return { socket, core };
}

async function listen(server: net.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** For a program that must be told its port. It is below those that the system hands out meanwhile. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 30_000);
  const server = net.createServer().listen(port, '127.0.0.1');
  const isFree = await once(server, 'listening').catch(() => false);
  await new Promise((resolve) => server.close(resolve));
  return isFree ? port : freePort();
}

/** A network that can fail, in front of a port on loopback. */
export async function flakyNetwork(targetPort: number) {
  const links = new Set<[near: net.Socket, far: net.Socket]>();
  let isDown = false;

  const server = net.createServer((near) => {
    if (isDown) return void near.destroy();
    const far = net.connect(targetPort, '127.0.0.1');
    links.add([near, far]);
    for (const socket of [near, far]) socket.on('error', () => {});
    near.pipe(far).pipe(near);
  });

  function cut(): void {
    isDown = true;
    for (const socket of [...links].flat()) socket.destroy();
    links.clear();
  }

  const port = await listen(server);
  return {
    port,
    through: (link: string) => link.replace(`:${targetPort}/`, `:${port}/`),
    receivedBytes: () => [...links].reduce((sum, [, far]) => sum + far.bytesRead, 0),
    cut,
    /** What the browser sends arrives, and the answers are lost. */
    loseReplies() {
      for (const [near, far] of links) far.unpipe(near).resume();
    },
    /** Nothing passes, and neither end is told. */
    goSilent() {
      isDown = true;
      for (const socket of [...links].flat()) socket.unpipe().resume();
    },
    restore() {
      isDown = false;
    },
    close() {
      cut();
      server.close();
    },
  };
}

/** A push service, with the keys of a browser that has subscribed to it. */
export async function pushService() {
  const browser = createECDH('prime256v1');
  const p256dh = browser.generateKeys('base64url');
  const auth = randomBytes(16).toString('base64url');
  const pushes: { headers: http.IncomingHttpHeaders; text: string }[] = [];
  const answer = { status: 201 };

  const server = http.createServer(async (incoming, response) => {
    const keys = { version: 'aes128gcm', privateKey: browser, authSecret: auth };
    const text = decrypt(await buffer(incoming), keys).toString();
    response.writeHead(answer.status, { connection: 'close' }).end();
    pushes.push({ headers: incoming.headers, text });
  });
  const endpoint = `http://127.0.0.1:${await listen(server)}/push`;
  const subscription = { endpoint, keys: { p256dh, auth } };
  return { subscription, pushes, answer, close: () => void server.close() };
}
