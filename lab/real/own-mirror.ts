// Quorate's mirror on the controller, in the place of the lab's file server and registry.
import { HOSTS_FILE, inKubespray, KUBESPRAY } from './controller';
import { addressOf, CONTROLLER, type Machines } from './machines';

export const MIRROR = '/root/mirror';
export const MIRROR_URL = `http://${addressOf(CONTROLLER)}:8080`;
const LOG = '/root/mirror.log';
const APT_SOURCES = '/etc/apt/sources.list';

export const nodesOf = ({ running }: Machines): string[] =>
  running.filter((host) => host !== CONTROLLER);

/** It holds what `mirror list` names for the change. Afterwards the nodes have no other source. */
export async function prepareMirror(machines: Machines, change: object): Promise<void> {
  await machines.write(CONTROLLER, '/root/listed.json', JSON.stringify({ title: 'A', ...change }));
  await machines.must(
    CONTROLLER,
    inKubespray(
      `quorate mirror list ${HOSTS_FILE} --kubespray-dir ${KUBESPRAY} --change /root/listed.json --os debian-13 --json >/root/list.json &&
      quorate mirror check /root/list.json && quorate mirror prepare /root/list.json --out ${MIRROR} &&
      quorate mirror verify ${MIRROR} && systemctl stop files registry`,
    ),
  );
  // The nodes have every package already.
  for (const host of nodesOf(machines))
    await machines.must(host, `mv ${APT_SOURCES} ${APT_SOURCES}.away && touch ${APT_SOURCES}`);
}

/** The cluster's pods name port 5000, so that leads to the same server. */
export async function serveMirror(machines: Machines, options = ''): Promise<void> {
  const address = addressOf(CONTROLLER);
  await machines.must(
    CONTROLLER,
    `systemd-run -u mirror -p StandardError=file:${LOG} quorate mirror serve ${MIRROR} --host ${address} ${options} &&
      systemd-run -u mirror-port socat TCP-LISTEN:5000,fork,reuseaddr TCP:${address}:8080 &&
      curl -s --retry 60 --retry-delay 1 --retry-all-errors http://${address}:5000/v2/`,
  );
}

/** Answers with the log's summary. */
export async function stopMirror(machines: Machines): Promise<string> {
  await machines.must(CONTROLLER, 'systemctl stop mirror mirror-port');
  return (await machines.must(CONTROLLER, `sed -n '/ requests, /,$p' ${LOG}`)).trim();
}

export async function restoreSources(machines: Machines): Promise<void> {
  await machines.must(CONTROLLER, 'systemctl start files registry');
  for (const host of nodesOf(machines))
    await machines.must(host, `mv ${APT_SOURCES}.away ${APT_SOURCES}`);
}
