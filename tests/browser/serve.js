// Serves dist/ from a sub-path, as a static host might. Everything else is a 404.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const BASE = "/some/sub-path/";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** Listens on a free loopback port; resolves to the server and the address of the site. */
export async function serve(folder = DIST) {
  const site = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(BASE)) return response.writeHead(404).end();
    request.url = request.url.slice(BASE.length - 1);
    site(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { server, url: `http://127.0.0.1:${server.address().port}${BASE}` };
}
