import { once } from 'node:events';
import http from 'node:http';
import { expect, test } from '@jest/globals';
import { startWebServer } from '../../sandbox/stand-ins/web-server.ts';

test('a stand-in keeps an idle connection open, with no time limit', async () => {
  const server = await startWebServer({}, (_request, response) => response.end());
  try {
    const [{ headers }] = await once(http.get(server.url, { headers: { connection: 'keep-alive' } }), 'response');
    expect([headers.connection, headers['keep-alive']]).toEqual(['keep-alive', undefined]);
  } finally {
    await server.stop();
  }
});
