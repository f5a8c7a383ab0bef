import pg from 'pg';

/** A plain connection, for the work that comes before Prisma's: locks and migrations. */
export async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A lost connection also fails the next query, which is where it is handled.
  client.on('error', () => undefined);
  await client.connect();
  return client;
}

export async function withConnection<T>(
  url: string,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  const client = await connect(url);
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
