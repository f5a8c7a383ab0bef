import { expect, test } from 'vitest';
import { parseScript } from '../../shell';
import { unwrap } from './wrappers';

const PLAYBOOK = 'ansible-playbook -i hosts.ini -e node=w3 remove-node.yml';
const IMAGE = 'quay.io/kubespray/kubespray:v2.30.0';

const unwrapped = (script) => unwrap(parseScript(script).pipelines[0].commands[0]);
const inner = (script) =>
  unwrapped(script)
    .words.map(({ text }) => text)
    .join(' ');

test.each([
  `docker run --rm -it -v ./inventory:/kubespray/inventory ${IMAGE}`,
  `sudo docker run --rm --mount type=bind,source=/srv,dst=/inventory --network=host ${IMAGE}`,
  `podman run --rm -w /kubespray -u0 ${IMAGE} timeout 1h`,
  `nerdctl -n default container run ${IMAGE}`,
  'docker exec -it kubespray',
  'docker compose -f ops.yml run --rm -T kubespray',
  'docker-compose exec kubespray',
  'uv run --with ansible==10.7.0 --',
  'uvx --from ansible-core',
  'pipenv run',
  'poetry run',
  'conda run -n kubespray',
  'timeout --signal INT 2h',
  'nice -n 10 ionice -c 3',
  '/usr/bin/time -o took.txt',
  'stdbuf -oL -e L',
  'env -i -u HOME -C /opt/kubespray PATH=/usr/bin',
  'flock -w 60 /tmp/kubespray.lock nohup',
])('%s runs the playbook', (wrapper) => {
  expect(inner(`${wrapper} ${PLAYBOOK}`)).toBe(PLAYBOOK);
});

test('an entrypoint is the program', () => {
  expect(inner(`docker run --entrypoint ansible-playbook ${IMAGE} cluster.yml`)).toBe(
    'ansible-playbook cluster.yml',
  );
});

test.each([
  `docker run -d ${IMAGE} ${PLAYBOOK}`,
  `docker run -itd ${IMAGE} ${PLAYBOOK}`,
  'docker run debian bash',
  'docker exec app sed -i s/a/b/ /etc/kubernetes/kubelet.conf',
  'docker restart etcd1',
  'command -v ansible-playbook',
])('%s is left as it is', (script) => {
  expect(inner(script)).toBe(script);
});

test('env -i runs etcdctl without the caller’s variables', () => {
  const { words, environment } = unwrapped('ETCDCTL_ENDPOINTS=x env -i /usr/local/bin/etcdctl');
  expect(words[0].text).toBe('/usr/local/bin/etcdctl');
  expect(environment.size).toBe(0);
});

test('a container has the variables that are passed in, and no others', () => {
  const { environment } = unwrapped(`A=1 docker run -e ANSIBLE_RUN_TAGS=etcd ${IMAGE} ${PLAYBOOK}`);
  expect([...environment].map(([name, { text }]) => [name, text])).toEqual([
    ['ANSIBLE_RUN_TAGS', 'etcd'],
  ]);
});
