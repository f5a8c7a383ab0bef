import { getAccount } from '../accounts/directory';
import { recoverAccount } from '../accounts/password-links';
import { db } from '../db/client';
import { StartupError } from '../errors';
import { prepareDatabase } from '../launcher/database';
import { PROJECT_ROOT } from '../launcher/environment';
import { publicUrl } from '../settings';
import { withInstallation } from './database';

interface RecoverOptions {
  dataDir: string;
  admin: boolean;
}

async function describeAdmins(): Promise<string> {
  const admins = await db().user.findMany({ where: { role: 'admin' }, orderBy: { email: 'asc' } });
  if (admins.length === 0) return 'There is no admin yet; the first visit creates one.';
  return `The admins are: ${admins.map(({ email }) => email).join(', ')}`;
}

export function recoverCommand(email: string | undefined, options: RecoverOptions): Promise<void> {
  return withInstallation(options.dataDir, async (url) => {
    await prepareDatabase(url, PROJECT_ROOT);
    if (!email) throw new StartupError(`Name the account to recover. ${await describeAdmins()}`);
    const user = await db().user.findUnique({ where: { email: email.trim().toLowerCase() } });
    if (!user) throw new StartupError(`${email} has no account. ${await describeAdmins()}`);

    const origin = publicUrl()?.origin ?? `http://127.0.0.1:${process.env.PORT || 3000}`;
    const link = await recoverAccount(await getAccount(user.id), options.admin, origin);
    console.log(
      `Open this within an hour to set a new password for ${user.email}:\n\n${link.url}\n`,
    );
    console.log(
      'It works once. If Quorate has another address, change the part before /set-password.',
    );
  });
}
