import { randomInt } from 'node:crypto';
import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';

export const LOOPBACK = '127.0.0.1';

/**
 * A loopback port for a server that cannot be given port 0, or must come back on the same one. It lies below the range
 * that outgoing connections draw from, and the UDP port of that number is held so that no other sandbox picks it.
 */
export async function reservePort(): Promise<number> {
  for (let attempts = 0; attempts < 100; attempts++) {
    const port = randomInt(20_000, 32_768);
    const claim = dgram.createSocket('udp4').unref();
    try {
      await once(claim.bind(port, LOOPBACK), 'listening');
      await (await listen(net.createServer(), port)).close();
      return port;
    } catch {
      claim.close();
    }
  }
  throw new Error('No loopback port is free.');
}

export interface Listener {
  port: number;
  /** Also cuts the open connections. */
  close: () => Promise<void>;
}

/** Starts a TCP, HTTP or HTTPS server of our own on loopback. */
export async function listen(server: net.Server, port = 0): Promise<Listener> {
  // Node closes an idle connection after five seconds, which the Go servers that we stand in for do not. The API server
  // may be sending a webhook's review on it just then, and does not send a POST again.
  if ('keepAliveTimeout' in server) server.keepAliveTimeout = 0;
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    port: (server.address() as net.AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}
