import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { dispatch } from '@/lib/server/api/dispatch';

/** The real API over HTTP. While `state.isDown`, it drops every connection. */
export async function listen(context, address) {
  const state = { isDown: false, losesReplies: false };
  const server = createServer(async (request, response) => {
    if (state.isDown) return request.destroy();
    const { method, headers, url } = request;
    const body = method === 'GET' ? undefined : await buffer(request).catch(() => undefined);
    const reply = await dispatch(
      new Request(`http://${headers.host}${url}`, { method, headers, body }),
    );
    if (state.losesReplies) return response.destroy();
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    response.end(Buffer.from(await reply.arrayBuffer()));
  });
  await once(server.listen(address), 'listening');
  const close = () => server.close().closeAllConnections();
  context.onTestFinished(close);
  return { state, close, origin: `http://127.0.0.1:${server.address().port}` };
}
